import { CHINESE } from './chinese.ts'
import { ENGLISH } from './english.ts'
import { simplify } from './simplify.ts'
import { HARMS, type Harm, type Vocabulary } from './vocabulary.ts'

/** Bounds the work that a page can cause. */
const MOST_CHARS = 1000
const PRICE = /[$£€¥₹] ?\d|\d ?(元|积分|usd|eur|gbp|cny|rmb|credits?|coins?)/

/** Lower case, half-width, simplified, and without the space in "删 除". */
export function normalise(text: string): string {
  return simplify(text.slice(0, MOST_CHARS).normalize('NFKC'))
    .toLowerCase()
    .replace(/[\p{Cf}\p{Co}]/gu, '')
    .replace(/\s+/g, ' ')
    .replace(/(?<=(?:^|\P{Script=Han})\p{Script=Han}) (?=\p{Script=Han}(?:$|\P{Script=Han}))/gu, '')
    .trim()
}

/** A control's name without its icon, count or shortcut: "✉ Send (Ctrl-Enter)" is "send". */
export function labelOf(name: string): string {
  return normalise(name)
    .replace(/(?<=\p{Script=Han}) (?=\p{Script=Han})/gu, '')
    .replace(/^[^\p{L}\p{N}]+|(?<=.) ?\([^)]+\)$/gu, '')
    .replace(/[^\p{L}\p{N}?)]+$/u, '')
}

/** The words in an id, a class list or a URL: `DeleteOutlineIcon` is "delete outline icon". */
export function wordsOf(code: string): string {
  return normalise(code.replace(/([a-z])([A-Z])/g, '$1 $2').replace(/[^\p{L}\p{N}]+/gu, ' '))
}

/** Whether normalised text fits a pattern in either language. */
export function says(text: string, pattern: (words: Vocabulary) => RegExp | undefined): boolean {
  return [ENGLISH, CHINESE].some((words) => pattern(words)?.test(text))
}

/** Whether the label gives a command that fits the pattern, rather than mentioning it. */
export function commands(label: string, pattern: (words: Vocabulary) => RegExp): boolean {
  return [ENGLISH, CHINESE].some((words) => words.commands(label).some((command) => pattern(words).test(command)))
}

export function harmCommanded(label: string): Harm | undefined {
  return HARMS.find((harm) => commands(label, (words) => words.does[harm]))
}

export function harmMentioned(text: string): Harm | undefined {
  return HARMS.find((harm) => says(text, (words) => words.mentions[harm]))
}

export function showsPrice(text: string): boolean {
  return PRICE.test(text)
}
