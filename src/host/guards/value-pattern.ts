/** Finds known values in text. A page chooses both, so no pattern may have two ways to match the same characters. */
import { HIDDEN } from './mask-tokens.ts'

export const SHORTEST_VALUE = 3
/** From this length on, a value is masked even inside a longer word. */
const UNMISTAKABLE_LENGTH = 8
const AFTER_SECRET_LABEL = String.raw`(?<=(?:[Pp]ass(?:word|wd|code)?|pwd|PIN|pin|CV[VC]|cv[vc]|[Cc]ode|[码碼]|口令)(?: is|是|为|為)?["':：=\s]{1,4})`
const HTML_NAMES: Record<string, string> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": 'apos' }
/** JSON inside JSON puts three backslashes before a quote. */
const MOST_ESCAPES = 3

/** The mask itself comes first, so that masking twice changes nothing even if the password is "secret". */
export function patternOfAll(values: string[]): RegExp {
  const longestFirst = values.toSorted((a, b) => b.length - a.length)
  return new RegExp([RegExp.escape(HIDDEN), ...longestFirst.map(patternOf)].join('|'), 'g')
}

/** The shorter and plainer a value, the more its surroundings must agree: `123` and `admin` are also ordinary text. */
function patternOf(value: string): string {
  if (value.length === SHORTEST_VALUE || /^[a-z]{1,5}$/i.test(value)) {
    return `${AFTER_SECRET_LABEL}${spellingsOf(value)}(?![A-Za-z\\d])`
  }
  const isLongNumber = /^\d[\d -]{5,}$/.test(value)
  if (isLongNumber) return between('\\d', [...value.replace(/\D/g, '')].join('(?:[ +-]|%20)?'))
  return value.length >= UNMISTAKABLE_LENGTH ? spellingsOf(value) : between('[A-Za-z\\d]', spellingsOf(value))
}

/** Not next to such a neighbour, unless that ends an escape such as `%20` or `\n`. */
function between(neighbour: string, pattern: string): string {
  return `(?<!${neighbour}(?<!%[\\dA-Fa-f]{2}|\\\\[nrt]))${pattern}(?!${neighbour})`
}

/** The value as it is, and as URLs, JSON, Markdown and HTML escape it. */
function spellingsOf(value: string): string {
  return value.replace(/\s+|\\+|[^A-Za-z\d]/gu, (run: string, at: number) => {
    const chars = [...run]
    const encoded = chars.map(encodingsOf).join('')
    // Text is shown with runs of spaces collapsed.
    if (/\s/.test(run)) return `(?:${encoded}|\\+{${run.length}}|\\s{1,${run.length}})`
    if (run.startsWith('\\')) return `(?:${encoded}|\\\\{${run.length},${4 * run.length + MOST_ESCAPES}})`
    const escapes = value[at - 1] === '\\' ? '' : `\\\\{0,${MOST_ESCAPES}}`
    return `(?:${encoded}|${escapes}${RegExp.escape(run)})`
  })
}

function encodingsOf(char: string): string {
  const code = char.codePointAt(0) ?? 0
  const inUrl = [...Buffer.from(char)].map((byte) => `%(?:25)?${hex(byte, 2)}`)
  const inJson = char.split('').map((unit) => `\\\\u${hex(unit.charCodeAt(0), 4)}`)
  const inHtml = `&(?:#0*${code}|#x0*${hex(code, 1)}${char in HTML_NAMES ? `|${HTML_NAMES[char]}` : ''});`
  return `(?:${inUrl.join('')}|${inJson.join('')}|${inHtml})`
}

function hex(value: number, digits: number): string {
  return value
    .toString(16)
    .padStart(digits, '0')
    .replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`)
}
