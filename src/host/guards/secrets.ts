import { maskCards } from './mask-cards.ts'
import { HIDDEN, maskLogTokens, maskUrlTokens } from './mask-tokens.ts'
import { patternOfAll, SHORTEST_VALUE } from './value-pattern.ts'

const MOST_VALUES = 500
/** A long value, such as a private key, is known line by line. */
const PIECE = /.{1,256}/gu
const MOST_PIECES = 60
/** Sites fill a saved password's field with dots or stars. */
const STAND_IN = /^[*•●·.\s]*$/
const SHORTEST_CUT_VALUE = 6

/** The values that a workspace's secret fields have held. They live in memory only, and are masked in every output. */
export class Secrets {
  readonly #values = new Map<string, string>()
  #pattern: RegExp | undefined

  /** A value replaces the one that was remembered under the same `key`. */
  remember(value: string, key = value): void {
    const pieces = value.match(PIECE)?.slice(0, MOST_PIECES) ?? []
    for (const [index, secret] of pieces.map((piece) => piece.trim()).entries()) {
      if (secret.length < SHORTEST_VALUE || STAND_IN.test(secret) || secret === HIDDEN) continue
      const slot = `${index} ${key}`
      if (this.#values.get(slot) !== secret) this.#pattern = undefined
      this.#values.delete(slot)
      this.#values.set(slot, secret)
    }
    for (const oldest of this.#values.keys()) {
      if (this.#values.size <= MOST_VALUES) break
      this.#values.delete(oldest)
    }
  }

  /** Hides remembered values, card numbers, and credentials in URLs. */
  mask(text: string): string {
    return maskCards(maskUrlTokens(this.#maskKnown(text)))
  }

  /** As `mask`, and also whatever looks like a token: for console and network logs, and for our own. */
  maskLog(text: string): string {
    return maskLogTokens(this.mask(text))
  }

  #maskKnown(text: string): string {
    if (this.#values.size === 0) return text
    this.#pattern ??= patternOfAll([...new Set(this.#values.values())])
    return text
      .replace(this.#pattern, HIDDEN)
      .split('…')
      .map((part, index, parts) => (index < parts.length - 1 ? this.#maskCutEnd(part) : part))
      .join('…')
  }

  /** Text that was shortened may end in the first part of a value. */
  #maskCutEnd(text: string): string {
    for (const value of this.#values.values()) {
      if (value.length <= SHORTEST_CUT_VALUE) continue
      const start = text.lastIndexOf(value.slice(0, SHORTEST_CUT_VALUE))
      if (start >= 0 && value.startsWith(text.slice(start))) return text.slice(0, start) + HIDDEN
    }
    return text
  }
}
