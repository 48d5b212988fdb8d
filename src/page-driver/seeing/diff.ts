import { diffArrays } from 'diff'

/** Past this many moved lines, the exact moves are not worth finding. */
const MAX_MOVES = 200

export interface Difference {
  /** Indexes into `after`, ascending: what is new, and every line of a stretch that was reordered. */
  added: number[]
  /** Indexes into `before`, ascending. */
  removed: number[]
}

/** Compares two lists of lines. Lines that only one side has are set aside first, which leaves little to search. */
export function difference(before: string[], after: string[]): Difference {
  const [inBefore, inAfter] = [new Set(before), new Set(after)]
  const old = [...before.keys()].filter((index) => inAfter.has(before[index] as string))
  const now = [...after.keys()].filter((index) => inBefore.has(after[index] as string))
  const comparator = (left: number, right: number): boolean => before[left] === after[right]
  const changes = diffArrays(old, now, { comparator, maxEditLength: MAX_MOVES })
  const keptBefore = new Set<number>()
  const keptAfter = new Set<number>()
  let [left, right] = [0, 0]
  for (const { added, removed, count } of changes ?? []) {
    for (let step = 0; step < count; step++) {
      if (!added && !removed) {
        keptBefore.add(old[left] as number)
        keptAfter.add(now[right] as number)
      }
      if (!added) left++
      if (!removed) right++
    }
  }
  const added = [...after.keys()].filter((index) => !keptAfter.has(index))
  const removed = [...before.keys()].filter((index) => !keptBefore.has(index))
  const lost = new Set(removed.map((index) => before[index]))
  const moved = added.filter((index) => lost.has(after[index]))
  if (moved.length === 0) return { added, removed }
  // The moved lines alone would not show the new order, so the lines that they passed come too.
  const origins = removed.filter((index) => inAfter.has(before[index] as string))
  const shift = (origin: number): number =>
    origin < before.length / 2 ? origin : origin + after.length - before.length
  const ends = [...moved, ...origins.map(shift)]
  const [first, last] = [ends.reduce((a, b) => Math.min(a, b)), ends.reduce((a, b) => Math.max(a, b))]
  return {
    added: [...after.keys()].filter((index) => !keptAfter.has(index) || (index >= first && index <= last)),
    removed: removed.filter((index) => !inAfter.has(before[index] as string)),
  }
}
