/** The texts of a control's row as a person reads them, each under the title of its column. */
import { perRunByKey } from './memo.ts'
import type { Control } from './registry.ts'
import { isCell, isRow } from './roles.ts'
import { rowOf, saysSomething } from './surroundings.ts'
import { clean, hasWords, shorten, textOf } from './text.ts'
import { closest, forEachChild, isElement, lineage } from './tree.ts'

const MAX_CELLS = 40
const MAX_TEXT = 200
const MAX_TITLE = 40
const EMPHASIS = /^(mark|em|b|strong|u|font)$/
const HEADER_CELLS = 'thead th, tr:first-child > th, [role=columnheader]'

export interface Cell {
  text: string
  /** Empty outside a table that has titles. */
  column: string
}

/** Search results highlight part of a name, and Ann must not be found in Anna. */
function continuesText(element: Element): boolean {
  if (EMPHASIS.test(element.localName)) return true
  const besideWords = [element.previousSibling, element.nextSibling].some(
    (sibling) => sibling instanceof Text && hasWords(sibling.data),
  )
  return element.localName === 'span' && besideWords && getComputedStyle(element).display === 'inline'
}

const runsOf = perRunByKey((row: Element) => {
  const runs: { start: Text; text: string }[] = []
  let open: (typeof runs)[number] | undefined
  const read = (node: Node): void => {
    if (node instanceof Text) {
      if (open) open.text += node.data
      else if (node.data.trim() !== '') {
        open = { start: node, text: node.data }
        runs.push(open)
      }
    } else if (isElement(node) && runs.length < MAX_CELLS) {
      const breaks = !continuesText(node)
      if (breaks) open = undefined
      if (saysSomething(node)) forEachChild(node, read)
      if (breaks) open = undefined
    }
  }
  forEachChild(row, read)
  return runs.filter((run) => hasWords(run.text))
})

function cellsIn(row: Element): Element[] {
  return [...row.querySelectorAll('td, th, [role]')].filter((cell) => isCell(cell) && closest(cell, isRow) === row)
}

/** A table with a fixed header keeps it in a second table beside the first. */
const headerRowsNear = perRunByKey((body: Element) => {
  const table = closest(body, (node) => node.matches('table, [role=table], [role=grid], [role=treegrid]'))
  const holder = [...lineage(table)].slice(0, 5).find((node) => node.querySelector(HEADER_CELLS))
  const rows = [...(holder?.querySelectorAll(HEADER_CELLS) ?? [])].flatMap((cell) => closest(cell, isRow) ?? [])
  const titlesOnly = (cells: Element[]): boolean =>
    !cells.some((cell) => cell.localName === 'td' && hasWords(cell.textContent))
  return [...new Set(rows)].map(cellsIn).filter(titlesOnly)
})

function columnTitles(row: Element): Map<Element, string> {
  const cells = isRow(row) && row.parentElement ? cellsIn(row) : []
  // A fixed header may have one more cell, over the scroll bar.
  const fits = (titles: Element[]): boolean =>
    titles.length >= cells.length && titles.slice(cells.length).every((extra) => !hasWords(extra.textContent))
  const titles = cells.length > 0 ? headerRowsNear(row.parentElement as Element).find(fits) : undefined
  if (!titles || titles[0] === cells[0]) return new Map()
  const titleOf = (title: Element): string => (textOf(title) || clean(title.textContent)).replace(/\s*[:：]/g, '')
  return new Map(cells.map((cell, index) => [cell, shorten(titleOf(titles[index] as Element), MAX_TITLE)]))
}

/** Leaves out what the control itself says. */
export function rowCellsOf({ element, role }: Control): Cell[] {
  const isWholeRow = role === 'row'
  const row = isWholeRow ? { element, texts: [] } : rowOf(element, role)
  // A grid system calls its bands rows too, and those hold whole tables.
  if (!row || (row.element.localName === 'div' && !isRow(row.element) && row.element.querySelector('table'))) return []
  const titles = columnTitles(row.element)
  const cells = runsOf(row.element)
    .filter(({ start }) => isWholeRow || !element.contains(start))
    .map(({ start, text }) => {
      const cell = closest(start.parentElement ?? undefined, (node) => titles.has(node))
      return { text: shorten(clean(text), MAX_TEXT), column: (cell && titles.get(cell)) ?? '' }
    })
  // An editable table says nothing but what its fields hold.
  return cells.some(({ text }) => /\p{L}/u.test(text)) || row.texts.length <= cells.length
    ? cells
    : row.texts.map((text) => ({ text, column: '' }))
}
