/** The start of a value or of a model's text, without the marks that are only noise in a card's two lines. */
export function plainPreview(text: string): string {
  if (text.startsWith('{"')) {
    return text
      .replace(/^\{|\}$/g, '')
      .replace(/"((?:[^"\\]|\\.)*)"?|[:,]/g, (mark, inner?: string) =>
        inner === undefined ? `${mark} ` : inner.replace(/\\[nrt]/g, ' ').replace(/\\(["\\])/g, '$1'),
      )
  }
  return text
    .replace(/^#+ (.*)\n\s*(?=\S)/gm, '$1 ·\n')
    .replace(/\n\s*[-*] /g, ' · ')
    .replace(/^[-*] |(?<=·) ·/g, '')
    .replace(/^(#+ |```.*|\|[-|: ]+\|$)/gm, '')
    .replace(/^\|(.*?)\|?$/gm, (_, cells: string) => cells.replaceAll('|', '·'))
    .replace(/(\*\*|`)(\S(?:.*?\S)??)\1/g, '$2')
}
