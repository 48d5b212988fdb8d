import { tsvParseRows } from 'd3-dsv'
import type { ParamValues } from '../../protocol/skills.ts'

export interface PastedRows {
  rows: ParamValues[]
  /** The first row with another number of cells than there are parameters. */
  misfit?: { row: number; found: number; wanted: number }
}

/** Reads cells as a spreadsheet copies them. A first row that holds the parameters' names gives the columns' order. */
export function readPastedRows(text: string, names: string[]): PastedRows {
  const lines = tsvParseRows(text)
    .map((cells) => cells.map((cell) => cell.trim()))
    .filter((cells) => cells.some(Boolean))
  const header = (lines[0] ?? []).map((cell) => names.find((name) => name.toLowerCase() === cell.toLowerCase()) ?? '')
  const hasHeader = names.every((name) => header.includes(name))
  const columns = hasHeader ? header : names
  const body = hasHeader ? lines.slice(1) : lines
  const at = body.findIndex((cells) => cells.length !== columns.length)
  return {
    rows: body.map((cells) => Object.fromEntries(names.map((name) => [name, cells[columns.indexOf(name)] ?? '']))),
    misfit: at < 0 ? undefined : { row: at + 1, found: body[at]?.length ?? 0, wanted: columns.length },
  }
}
