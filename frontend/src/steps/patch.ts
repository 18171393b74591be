export interface PatchLine {
  kind: 'added' | 'removed' | 'same' | 'gap' | 'remark'
  text: string
  /** Its line in the new file or, if it was removed, in the old. */
  number?: number
}

/** Reads one file's unified diff. Its header is left out, but for what it says of a file without lines. */
export function parsePatch(patch: string): PatchLine[] {
  const lines: PatchLine[] = []
  let at: { before: number; after: number } | undefined
  for (const line of patch.split('\n')) {
    const hunk = /^@@ -(\d+)\S* \+(\d+)\S* @@ ?(.*)/.exec(line)
    const text = line.slice(1)
    if (hunk) {
      if (at) lines.push({ kind: 'gap', text: hunk[3]! })
      at = { before: Number(hunk[1]), after: Number(hunk[2]) }
    } else if (!at) {
      if (/^(Binary files|old mode|new mode) /.test(line)) lines.push({ kind: 'remark', text: line })
    } else if (line[0] === '+') lines.push({ kind: 'added', text, number: at.after++ })
    else if (line[0] === '-') lines.push({ kind: 'removed', text, number: at.before++ })
    else if (line[0] === ' ') {
      at.before++
      lines.push({ kind: 'same', text, number: at.after++ })
    } else if (line) lines.push({ kind: 'remark', text: line.replace(/^\\ /, '') })
  }
  return lines
}
