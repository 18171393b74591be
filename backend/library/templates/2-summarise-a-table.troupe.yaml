troupe: 1
name: Summarise a table
description: Paste a CSV file or cells from a spreadsheet, and get each column's range, usual values and gaps.
inputs:
  table:
    description: Rows separated by commas, semicolons or tabs, with the columns' names first.
    default: |-
      Product,Region,Units,Price
      Kettle,North,12,24.50
      Toaster,South,7,31.00
      Kettle,South,,24.50
      "Mug, large",North,40,6.25
nodes:
  - id: start
    kind: trigger
    title: Start
  - id: columns
    kind: code
    title: Split into columns
    dependsOn: [start]
    code: |-
      const text: string = inputs.table.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n").replace(/^\n+/, "")
      const firstLine = text.replace(/"[^"]*"/g, "").split("\n", 1)[0]
      const [separator] = ["\t", ";", ","].sort((a, b) => firstLine.split(b).length - firstLine.split(a).length)
      const cell = new RegExp(`(?: *"([^"]*(?:""[^"]*)*)" *|([^${separator}\\n]*))(${separator}|\\n)`, "g")

      const rows: string[][] = [[]]
      for (const [, quoted, plain, end] of (text + "\n").matchAll(cell)) {
        rows.at(-1).push((quoted?.replaceAll('""', '"') ?? plain).trim())
        if (end === "\n") rows.push([])
      }
      const [names, ...records] = rows.filter((row) => row.some(Boolean))
      if (records.length === 0) throw new Error("The table needs a row of names and at least one row of values.")
      const long = records.find((row) => row.slice(names.length).some(Boolean))
      if (long) throw new Error(`The first row names ${names.length} columns, but this one has more: ${long.join(separator)}`)
      return names.map((name, i) => ({ name: name || `Column ${i + 1}`, cells: records.map((row) => row[i] ?? "") }))
  - id: each_column
    kind: loop
    title: For each column
    dependsOn: [columns]
    items: input
    body:
      - id: numeric
        kind: if
        title: All numbers?
        condition: item.cells.some(Boolean) && item.cells.every((cell) => /^(-?(0|[1-9]\d*)(\.\d+)?)?$/.test(cell))
      - id: range
        kind: code
        title: Range, mean and total
        dependsOn: [numeric.true]
        code: |-
          const numbers = item.cells.filter(Boolean).map(Number).sort((a, b) => a - b)
          const total = numbers.reduce((sum, n) => sum + n, 0)
          const tidy = (n: number, digits: number) => Number(n.toPrecision(digits))
          return `${numbers[0]} to ${numbers.at(-1)}, mean ${tidy(total / numbers.length, 6)}, total ${tidy(total, 14)}`
      - id: commonest
        kind: code
        title: Commonest values
        dependsOn: [numeric.false]
        code: |-
          const counts = new Map<string, number>()
          for (const cell of item.cells.filter(Boolean)) counts.set(cell, (counts.get(cell) ?? 0) + 1)
          const top = [...counts].sort((a, b) => b[1] - a[1]).slice(0, 3)
          return [`${counts.size} different`, ...top.map(([value, count]) => `${value} (${count})`)].join("; ")
      - id: row
        kind: code
        title: Make its row
        dependsOn: [range, commonest]
        code: |-
          const asText = (text: string) => text.replace(/[\\|<[*_`]/g, "\\$&").replace(/\s+/g, " ")
          return `| ${asText(item.name)} | ${item.cells.filter((cell) => !cell).length} | ${asText(input)} |`
  - id: result
    kind: output
    title: Save the summary
    dependsOn: [each_column]
    value: |
      Rows: {{ nodes.columns[0].cells.length }}

      | Column | Empty cells | Values |
      | --- | --- | --- |
      {{ input.join("\n") }}
    file: summary.md
