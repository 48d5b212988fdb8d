/** Searching the whole page, on screen or not. */
import { Budget } from './budget.ts'
import type { PageDriver } from './driver.ts'
import { REF_MARK } from './in-page/messages.ts'
import { look } from './look.ts'
import { type Cursor, type SeenLine, wordsOf } from './refs.ts'
import type { Part } from './types.ts'

/** With this few matches, each comes with the lines after it: a label's value, a term's definition. */
const FEW = 5
const FOLLOWING = 3

/** Case, width and spacing do not matter. */
export function fold(text: string): string {
  return text.normalize('NFKC').toLowerCase().replace(/\s+/g, '')
}

/** Lines that hold the text, or failing that all of its words, each under its heading. */
export async function findLines(
  driver: PageDriver,
  query: Extract<Cursor, { find: string }>,
  room: number,
): Promise<Part[]> {
  const { lines } = await look(query.root?.frame ?? (await driver.top()), { root: query.root?.id })
  const found = matchesIn(lines, query.find)
  if (found.length === 0) return ['Nothing matches. Hidden text, and rows that load on scrolling, are not searched.']
  const budget = new Budget(room)
  const shown: SeenLine[] = []
  let { skip } = query
  let last = -1
  for (const index of found.slice(skip)) {
    const isRow = lines[index]?.text.includes('| ')
    const end = index + (found.length <= FEW && !isRow ? FOLLOWING : 0)
    const group = [...headingAbove(lines, index, last), ...lines.slice(Math.max(index, last + 1), end + 1)]
    if (!group.every((line) => budget.spend(line)) && shown.length > 0) break
    shown.push(...group)
    last = Math.max(last, end)
    skip++
  }
  const more =
    skip < found.length ? `${found.length - skip} more: cursor "${driver.refs.cursorTo({ ...query, skip })}".` : ''
  return [
    `${found.length} matching line${found.length > 1 ? 's' : ''}.`,
    { page: driver.render(shown).join('\n') },
    more,
  ]
}

function matchesIn(lines: SeenLine[], query: string): number[] {
  const texts = lines.map((line) => fold(wordsOf(line)))
  const holding = (needles: string[]): number[] =>
    texts.flatMap((text, index) => (needles.every((needle) => text.includes(needle)) ? index : []))
  const exact = holding([fold(query)])
  return exact.length > 0 ? exact : holding(query.split(/\s+/).map(fold))
}

function headingAbove(lines: SeenLine[], index: number, last: number): SeenLine[] {
  const heading = lines[index]?.heading ? undefined : lines.slice(last + 1, index).findLast((line) => line.heading)
  return heading ? [{ ...heading, text: `${heading.text} ${REF_MARK}`, ids: [...heading.ids, heading.at] }] : []
}
