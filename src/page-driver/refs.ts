import type { Frame } from './frame.ts'
import { type Line, REF_MARK } from './in-page/messages.ts'
import type { DriverPolicy } from './types.ts'

const MAX_REFS = 100_000
const MAX_CURSORS = 200

/** A line, with the document whose numbers it holds. */
export interface SeenLine extends Line {
  owner: Frame
}

export interface Place {
  frame: Frame
  id: number
}

/** Where a snapshot stopped: at a node, inside `root` if it was of one element, or after so many matches of `find`. */
export type Cursor = (Place & { part: number; root?: Place }) | { find: string; skip: number; root?: Place }

/** One tab's refs and cursors. An element gets a ref when the model is first shown it, which keeps the numbers short. */
export class Refs {
  readonly #policy: DriverPolicy
  readonly #places = new Map<string, Place>()
  readonly #cursors = new Map<string, Cursor>()

  constructor(policy: DriverPolicy) {
    this.#policy = policy
  }

  refOf(frame: Frame, id: number): string {
    const known = frame.refs.get(id)
    if (known) return known
    const ref = `e${this.#policy.nextNumber()}`
    frame.refs.set(id, ref)
    this.#places.set(ref, { frame, id })
    for (const [oldest, place] of this.#places) {
      if (this.#places.size <= MAX_REFS) break
      place.frame.refs.delete(place.id)
      this.#places.delete(oldest)
    }
    return ref
  }

  placeOf(ref: string): Place | undefined {
    return this.#places.get(ref)
  }

  cursorTo(cursor: Cursor): string {
    const name = `c${this.#policy.nextNumber()}`
    this.#cursors.set(name, cursor)
    if (this.#cursors.size > MAX_CURSORS) this.#cursors.delete(this.#cursors.keys().next().value as string)
    return name
  }

  cursorOf(name: string): Cursor | undefined {
    return this.#cursors.get(name)
  }

  /** A new document retires every ref of the old one. */
  clear(): void {
    this.#places.clear()
    this.#cursors.clear()
  }

  render({ text, ids, owner, indent = 0 }: SeenLine): string {
    // A page must not be able to write a line that looks like one of ours.
    const pieces = text.replace(/[[［](e\d+)[\]］]/g, '($1)').split(REF_MARK)
    const filled = pieces.reduce((line, piece, index) => `${line}[${this.refOf(owner, ids[index - 1] ?? 0)}]${piece}`)
    return ' '.repeat(indent) + filled
  }
}

/** A line's words without its refs, for searching and for showing what has gone. */
export function wordsOf({ text }: Line): string {
  return text.replaceAll(` ${REF_MARK}`, '').replaceAll(REF_MARK, '')
}
