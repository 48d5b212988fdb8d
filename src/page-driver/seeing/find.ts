/** Searching the whole page, on screen or not. */

import type { PageDriver } from '../driver.ts'
import { REF_MARK } from '../in-page/messages.ts'
import { type Cursor, type SeenLine, wordsOf } from '../refs.ts'
import type { Part } from '../types.ts'
import { Budget } from './budget.ts'
import { look } from './look.ts'

/** With this few matches, each comes with the line before and those after: a term and its definition. */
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
    const inContext = found.length <= FEW && !lines[index]?.text.includes('| ')
    const [above, line] = [lines[index - 1], lines[index]]
    const start = inContext && above && !above.heading && !line?.heading ? index - 1 : index
    const end = index + (inContext ? FOLLOWING : 0)
    const group = [...headingAbove(lines, start, last), ...lines.slice(Math.max(start, last + 1), end + 1)]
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
  const matching = (phrase: string): number[] => {
    const exact = holding([fold(phrase)])
    return exact.length > 0 ? exact : holding(phrase.split(/\s+/).map(fold))
  }
  // A table row has bars of its own, so they mean "or" only when the query as a whole is not there.
  const whole = matching(query)
  if (whole.length > 0) return whole
  const alternatives = query.split('|').filter((phrase) => phrase.trim() !== '')
  return [...new Set(alternatives.flatMap(matching))].sort((a, b) => a - b)
}

function headingAbove(lines: SeenLine[], index: number, last: number): SeenLine[] {
  const heading = lines[index]?.heading ? undefined : lines.slice(last + 1, index).findLast((line) => line.heading)
  return heading ? [{ ...heading, text: `${heading.text} ${REF_MARK}`, ids: [...heading.ids, heading.at] }] : []
}
