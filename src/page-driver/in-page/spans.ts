/** Keeps a table's cells under their own headers when others span rows or columns. */
import { perRunByKey } from './memo.ts'
import { shorten, textOf } from './text.ts'

const WIDEST_SPAN = 30
const MAX_REPEATED = 40

/** For each cell, the places between it and the cell before: those covered from above, or by that cell's own width. */
const gapsIn = perRunByKey((section: HTMLTableSectionElement) => {
  const gaps = new Map<Element, (Element | undefined)[]>()
  if (!section.querySelector('[rowspan]:not([rowspan="1"]), [colspan]:not([colspan="1"])')) return gaps
  const covering: ({ cell?: Element; until: number } | undefined)[] = []
  for (const [index, row] of [...section.rows].entries()) {
    let column = 0
    let gap: (Element | undefined)[] = []
    for (const cell of row.cells) {
      while ((covering[column]?.until ?? 0) > index) gap.push(covering[column++]?.cell)
      if (gap.length > 0) gaps.set(cell, gap)
      const width = Math.min(cell.colSpan, WIDEST_SPAN)
      const until = index + (cell.rowSpan || section.rows.length)
      for (let right = 0; right < width; right++) covering[column++] = { cell: right ? undefined : cell, until }
      gap = Array.from({ length: width - 1 }, () => undefined)
    }
  }
  return gaps
})

/** The texts of the places to write before this cell. A cell from a row above is repeated. */
export function placesBefore(cell: Element): string[] {
  const section = cell.parentElement?.parentElement
  const gap = section instanceof HTMLTableSectionElement ? gapsIn(section).get(cell) : undefined
  return gap?.map((above) => (above ? shorten(textOf(above), MAX_REPEATED) : '')) ?? []
}
