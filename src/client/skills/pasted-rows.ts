import { tsvParseRows } from 'd3-dsv'
import type { ParamValues } from '../../protocol/skills.ts'

/** The first row that would send the site something that is no record. */
export type Misfit = { row: number; text: string } & (
  | { kind: 'width'; found: number; wanted: number }
  | { kind: 'heading' | 'total' }
)

const TOTAL = /^((grand |sub ?)?totals?|sum|[合总總小共] ?[计計])[:：]?$/i
const NUMBER = /^[-+¥$€£]?\d[\d,. ]*$/

/** Words above a column of numbers, or a parameter's name where its value belongs. */
function isHeading([first = [], ...rest]: string[][], columns: string[]): boolean {
  const holdsNumbers = (at: number): boolean => rest.length > 1 && rest.every((cells) => NUMBER.test(cells[at] ?? ''))
  return first.some(
    (cell, at) =>
      columns[at] && (cell.toLowerCase() === columns[at].toLowerCase() || (/^\P{N}+$/u.test(cell) && holdsNumbers(at))),
  )
}

function misfitIn(body: string[][], columns: string[]): Misfit | undefined {
  const rowAt = (index: number) => ({ row: index + 1, text: body[index]?.filter(Boolean).join(' ').slice(0, 40) ?? '' })
  const uneven = body.findIndex((cells) => cells.length !== columns.length)
  if (uneven >= 0) return { kind: 'width', ...rowAt(uneven), found: body[uneven]?.length ?? 0, wanted: columns.length }
  if (isHeading(body, columns)) return { kind: 'heading', ...rowAt(0) }
  const total = body.findIndex((cells) => columns.length > 1 && TOTAL.test(cells.find(Boolean) ?? ''))
  return total < 0 ? undefined : { kind: 'total', ...rowAt(total) }
}

/** Reads cells as a spreadsheet copies them. A row of the parameters' names gives the columns' order and the start. */
export function readPastedRows(text: string, names: string[]): { rows: ParamValues[]; misfit?: Misfit } {
  const lines = tsvParseRows(text)
    .map((cells) => cells.map((cell) => cell.trim()))
    .filter((cells) => cells.some(Boolean))
  const namesIn = (cells: string[]): string[] =>
    cells.map((cell) => names.find((name) => name.toLowerCase() === cell.toLowerCase()) ?? '')
  const isHeader = (cells: string[]): boolean => names.every((name) => namesIn(cells).includes(name))
  // In a single column a title cannot be told from a value.
  const header = lines.slice(0, names.length > 1 ? 5 : 1).findIndex(isHeader)
  const columns = header < 0 ? names : namesIn(lines[header] as string[])
  const body = lines.slice(header + 1)
  return {
    rows: body.map((cells) => Object.fromEntries(names.map((name) => [name, cells[columns.indexOf(name)] ?? '']))),
    misfit: misfitIn(body, columns),
  }
}
