import { unescape as percentDecode } from 'node:querystring'
import type { ParamValues } from '../../../protocol/skills.ts'
import { literal, type Piece, placeholder } from '../file/placeholders.ts'

const WORD_CHARACTER = /[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}\p{N}]/u

/** So short that it turns up by chance: a quantity of 2 is not the 2 of "Step 2". */
export function isCommonplace(value: string): boolean {
  return /^[\d.]{0,3}$|^\p{ASCII}{0,2}$|^.$/su.test(value)
}

/** A table's cell is known by its column too: `Customer: Alice`. */
export function splitCell(cell: string): { column?: string; text: string } {
  const at = cell.indexOf(': ')
  return at < 0 ? { text: cell } : { column: cell.slice(0, at), text: cell.slice(at + 2) }
}

function joinsWord(before: string | undefined, after: string | undefined): boolean {
  return WORD_CHARACTER.test(before ?? '') && WORD_CHARACTER.test(after ?? '')
}

/** Where `value` stands in `text` as a word of its own: Ann is not in Anna. */
function indexOfWord(text: string, value: string): number {
  for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + 1)) {
    if (!joinsWord(text[at - 1], value[0]) && !joinsWord(value.at(-1), text[at + value.length])) return at
  }
  return -1
}

/** Turns what was done with one set of values into templates for any. */
export class Templates {
  readonly #params: [name: string, value: string][]
  readonly #inLongerTexts: [name: string, value: string][]

  /** @param typed - everything that was typed, which shows whether a short value stood by itself. */
  constructor(values: ParamValues, typed: string[]) {
    this.#params = Object.entries(values).sort(([, a], [, b]) => b.length - a.length)
    this.#inLongerTexts = this.#params.filter(([, value]) => !isCommonplace(value) || !typed.includes(value))
  }

  get values(): string[] {
    return this.#params.map(([, value]) => value)
  }

  /** The parameter whose value is this whole text. */
  paramOf(text: string): string | undefined {
    return this.#params.find(([, value]) => value.trim() === text.trim())?.[0]
  }

  mentions(text: string): boolean {
    return this.#piecesOf(text).some((piece) => typeof piece !== 'string')
  }

  text(text: string, encode: (plain: string) => string = (plain) => plain): string {
    return this.#piecesOf(text)
      .map((piece) => (typeof piece === 'string' ? literal(encode(piece)) : placeholder(piece.param)))
      .join('')
  }

  /** For a text around a control. A column's title is never a value. */
  cell(cell: string): string {
    const { column, text } = splitCell(cell)
    return column === undefined || this.paramOf(cell) ? this.text(cell) : `${literal(column)}: ${this.text(text)}`
  }

  /** Looks in the path's segments and the query's values, never in the host or the query's keys. */
  url(url: string): string {
    const whole = this.paramOf(url)
    if (whole) return placeholder(whole)
    const [, site = '', rest = ''] = /^((?:[a-z]+:\/\/)?[^/?#]*)(.*)$/is.exec(url) ?? []
    const withPlaceholders = rest.replace(/[^/?&=#]+/g, (part, at: number) => {
      const decoded = percentDecode(rest.slice(0, at).includes('?') ? part.replaceAll('+', ' ') : part)
      const isKey = rest[at + part.length] === '='
      return !isKey && this.mentions(decoded) ? this.text(decoded, encodeURIComponent) : literal(part)
    })
    return literal(site) + withPlaceholders
  }

  #piecesOf(text: string): Piece[] {
    const whole = this.paramOf(text)
    if (whole) return [{ param: whole }]
    let pieces: Piece[] = [text]
    for (const [param, value] of this.#inLongerTexts) {
      pieces = pieces.flatMap((piece) => (typeof piece === 'string' ? splitAt(piece, value, param) : [piece]))
    }
    return pieces
  }
}

function splitAt(text: string, value: string, param: string): Piece[] {
  const pieces: Piece[] = []
  let rest = text
  for (let at = indexOfWord(rest, value); at >= 0; at = indexOfWord(rest, value)) {
    pieces.push(rest.slice(0, at), { param })
    rest = rest.slice(at + value.length)
  }
  return [...pieces, rest]
}
