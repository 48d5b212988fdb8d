import { createHash } from 'node:crypto'

/** Choices that depend only on the seed. */
export function randomOf(seed) {
  let drawn = 0
  const below = (limit) => createHash('sha256').update(`${seed}:${drawn++}`).digest().readUInt32BE() % limit
  return {
    below,
    one: (items) => items[below(items.length)],
    /** A key of `weights`, as often as its weight says. */
    weighted(weights) {
      const pool = Object.entries(weights).flatMap(([key, weight]) => Array(weight).fill(key))
      return pool[below(pool.length)]
    },
  }
}
