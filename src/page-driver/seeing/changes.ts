/** Tells what changed between two looks at one document. */

import { clip } from '../clip.ts'
import type { PageDriver } from '../driver.ts'
import type { Frame } from '../frame.ts'
import { type SeenLine, wordsOf } from '../refs.ts'
import { Budget } from './budget.ts'
import { difference } from './diff.ts'
import type { Look } from './look.ts'

const MAX_REMOVED = 4
const REMOVED_CHARS = 60
/** A new line this short says little without the one above it. */
const NEEDS_CONTEXT = 40

export interface Changes {
  /** New and changed lines, with a line of context here and there. */
  added: SeenLine[]
  context: Set<SeenLine>
  removed: SeenLine[]
}

function keyOf({ owner, ids, text }: SeenLine): string {
  return ids.length > 0 ? `${owner.session.id}:${owner.world.contextId}:${ids}:${text}` : text
}

export async function changesBetween(before: Look, after: Look): Promise<Changes> {
  const found = difference(before.lines.map(keyOf), after.lines.map(keyOf))
  const isAdded = new Set(found.added)
  const context = new Set<SeenLine>()
  const added = found.added.flatMap((index) => {
    const [above, line] = [after.lines[index - 1], after.lines[index] as SeenLine]
    const bare = line.ids.length === 0 && !line.heading && line.text.length < NEEDS_CONTEXT && !isAdded.has(index + 1)
    if (!bare || !above || isAdded.has(index - 1) || above.text.length > 120 || found.added.length > 20) return line
    // A toast is added at the end of the page, and has nothing to do with what comes before it.
    if (index === after.lines.length - 1 && !above.text.startsWith('textbox')) return line
    context.add(above)
    return [above, line]
  })
  // A line that was rewritten in place is told once, as it is now.
  const places = (line: SeenLine): string[] => [line.at, ...line.ids].map((id) => `${line.owner.world.contextId}:${id}`)
  const rewritten = new Set(added.filter((line) => !context.has(line)).flatMap(places))
  const gone = found.removed.map((index) => before.lines[index] as SeenLine)
  const removed = gone.filter(
    (line) =>
      line.ids.length === 0 ||
      !places(line)
        .slice(1)
        .some((place) => rewritten.has(place)),
  )
  return { added, context, removed: before.view || after.view ? await vanishedOf(removed) : removed }
}

/** In a view, a line may be missing only because it has scrolled away. */
async function vanishedOf(lines: SeenLine[]): Promise<SeenLine[]> {
  const vanished = new Map<Frame, Set<number>>()
  for (const frame of new Set(lines.map((line) => line.owner))) {
    const anchors = lines.filter((line) => line.owner === frame).map((line) => line.at)
    vanished.set(frame, new Set(await frame.call('vanished', anchors).catch(() => anchors)))
  }
  return lines.filter((line) => vanished.get(line.owner)?.has(line.at))
}

/** `undefined` if the changes do not fit. */
export function renderChanges(
  driver: PageDriver,
  { added, context, removed }: Changes,
  room: number,
): string[] | undefined {
  if (new Budget(room).take(added).length < added.length) return undefined
  const listed = removed.length <= MAX_REMOVED ? removed : removed.slice(0, added.length > 0 ? 1 : 2)
  const gone = listed.map((line) => `- ${clip(wordsOf(line), REMOVED_CHARS)}`)
  if (listed.length < removed.length) gone.push(`- and ${removed.length - listed.length} more lines`)
  // Many new lines are marked once, since a mark on each costs a token each.
  if (added.length > 6 && context.size === 0) return [...gone, `+ ${added.length} lines:`, ...driver.render(added)]
  return [...gone, ...added.map((line) => `${context.has(line) ? ' ' : '+'} ${driver.refs.render(line)}`)]
}
