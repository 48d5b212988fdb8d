import { maskCards } from './mask-cards.ts'
import { HIDDEN, maskLogTokens, maskUrlTokens } from './mask-tokens.ts'

const MOST_VALUES = 500
const SHORTEST_VALUE = 3
/** A long value, such as a private key, is known line by line. */
const PIECE = /.{1,256}/gu
const MOST_PIECES = 60
/** Sites fill a saved password's field with dots or stars. */
const STAND_IN = /^[*•●·.\s]*$/
/** From this length on, a value is masked even inside a longer word. */
const UNMISTAKABLE_LENGTH = 8
const SHORTEST_CUT_VALUE = 6
const AFTER_SECRET_LABEL = String.raw`(?<=(?:[Pp]ass(?:word|wd|code)?|pwd|PIN|pin|CV[VC]|cv[vc]|[Cc]ode|[码碼]|口令)(?: is|是|为|為)?["':：=\s]{1,4})`
const HTML_NAMES: Record<string, string> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": 'apos' }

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

/** The mask itself comes first, so that masking twice changes nothing even if the password is "secret". */
function patternOfAll(values: string[]): RegExp {
  const longestFirst = values.toSorted((a, b) => b.length - a.length)
  return new RegExp([literal(HIDDEN), ...longestFirst.map(patternOf)].join('|'), 'g')
}

/** The shorter and plainer a value, the more its surroundings must agree: `123` and `admin` are also ordinary text. */
function patternOf(value: string): string {
  const isNumber = /^\d[\d -]*$/.test(value)
  const spelt = isNumber
    ? [...value.replace(/\D/g, '')].join(value.length > 5 ? '(?:[ +-]|%20)?' : '')
    : [...value].map(spellingsOf).join('')
  if (value.length === SHORTEST_VALUE || /^[a-z]{1,5}$/i.test(value))
    return `${AFTER_SECRET_LABEL}${spelt}(?![A-Za-z\\d])`
  if (!isNumber && value.length >= UNMISTAKABLE_LENGTH) return spelt
  const neighbour = isNumber && value.length > 5 ? '\\d' : '[A-Za-z\\d]'
  return `(?:(?<!${neighbour})|(?<=%[\\dA-Fa-f]{2}|\\\\[nrt]))${spelt}(?!${neighbour})`
}

/** One character as it is, and as URLs, JSON, Markdown and HTML escape it. */
function spellingsOf(char: string): string {
  if (/[A-Za-z\d]/.test(char)) return char
  const code = char.codePointAt(0) ?? 0
  const spellings = [
    [...Buffer.from(char)].map((byte) => `%(?:25)?${hex(byte, 2)}`).join(''),
    char
      .split('')
      .map((unit) => `\\\\{1,2}u${hex(unit.charCodeAt(0), 4)}`)
      .join(''),
    `&(?:#0*${code}|#x0*${hex(code, 1)}${char in HTML_NAMES ? `|${HTML_NAMES[char]}` : ''});`,
    /\s/.test(char) ? String.raw`[\s+]|\\t` : `\\\\{0,3}${literal(char)}`,
  ]
  // Text is shown with runs of spaces collapsed.
  return `(?:${spellings.join('|')}${/\s/.test(char) ? '|(?<=\\s)' : ''})`
}

function hex(value: number, digits: number): string {
  return value
    .toString(16)
    .padStart(digits, '0')
    .replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`)
}

function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
}
