import { LINE, oneLine, PARAGRAPH, TIGHT } from './layout.ts'

const WIDEST_SPAN = 50

interface Row {
  cells: string[]
  isHeader: boolean
}

/** A table or an ARIA grid, filled in as its rows and cells are met. */
export class Table {
  /** By position: a virtual grid keeps its rows in any order, and splits one over several panes. */
  readonly #rows = new Map<number, Row>()
  #index = 0
  #met = 0

  startRow(row: Element): void {
    this.#met++
    this.#index = Number(row.ariaRowIndex) || this.#met
  }

  addCell(cell: Element, content: string): void {
    const row = this.#row(this.#index)
    const text = oneLine(content).replaceAll('|', '\\|')
    const { colSpan = 1, rowSpan = 1 } = cell as Partial<HTMLTableCellElement>
    let column = Math.min(Number(cell.ariaColIndex) || 1, 1000) - 1
    while (column in row.cells) column++
    if (text && !(cell.localName === 'th' || cell.role === 'columnheader' || cell.closest('thead')))
      row.isHeader = false
    // A value that spans rows belongs to each of them, so each gets it.
    const rowsLeft = (cell.closest('tbody, thead, tfoot') as HTMLTableSectionElement | null)?.rows.length ?? 1
    for (let down = 0; down < Math.min(rowSpan || rowsLeft, rowsLeft); down++) {
      const { cells } = this.#row(this.#index + down)
      for (let right = 0; right < Math.min(colSpan, WIDEST_SPAN); right++) cells[column + right] = right ? '' : text
    }
  }

  get rowCount(): number {
    return this.#rows.size
  }

  /** Component libraries often draw the header and the body as two tables, one after the other. */
  get isHeaderOnly(): boolean {
    const rows = this.#filledRows()
    return rows.length > 0 && rows.every((row) => row.isHeader)
  }

  render(followsHeader: boolean): string {
    const rows = this.#filledRows()
    const width = rows.reduce((widest, row) => Math.max(widest, row.cells.length), 0)
    const line = (cell: (column: number) => string): string =>
      `| ${Array.from({ length: width }, (_, column) => cell(column)).join(' | ')} |`
    const lines = rows.map(({ cells }) => line((column) => cells[column] ?? ''))
    if (lines.length === 0) return ''
    if (followsHeader && !rows[0]?.isHeader) return TIGHT + lines.join(LINE) + PARAGRAPH
    // A row of data must not pass for the header, which is repeated on every page.
    if (!rows[0]?.isHeader) lines.unshift(line(() => ''))
    lines.splice(1, 0, `|${'-|'.repeat(width)}`)
    return PARAGRAPH + lines.join(LINE) + PARAGRAPH
  }

  #filledRows(): Row[] {
    const inOrder = [...this.#rows].sort(([a], [b]) => a - b)
    return inOrder.map(([, row]) => row).filter((row) => row.cells.some(Boolean))
  }

  #row(index: number): Row {
    const row = this.#rows.get(index) ?? { cells: [], isHeader: true }
    this.#rows.set(index, row)
    return row
  }
}
