/**
 * Markdown is built with marks in place of white space that has a meaning, so that the page's own white space can be
 * collapsed in one pass at the end. `withoutMarks` keeps a page from writing them.
 */
export const LINE = '\n'
export const PARAGRAPH = '\uFDD0'
/** Joins two blocks with a single line break, whatever breaks lie between them. */
export const TIGHT = '\uFDD1'
/** Surrounds the part that was asked for, when more had to be walked. */
export const CUT = '\uFDD5'
const KEPT_SPACE = '\uFDD2'
const KEPT_LINE = '\uFDD3'
const KEPT_TAB = '\uFDD4'

const GAP = /[ \n\uFDD0\uFDD1]{2,}|[\uFDD0\uFDD1]/g
const BREAK = /[\n\uFDD0\uFDD1\uFDD3]/

export function withoutMarks(text: string): string {
  return text.replace(/[\uFDD0-\uFDEF]/g, '')
}

/** Keeps a page's words from becoming HTML, a link or a picture in a saved file. */
export function asText(text: string): string {
  return withoutMarks(text).replace(/<(?=[a-z/!])|(?<=\])\(/gi, '\\$&')
}

/** Collapses every run of spaces and breaks into the strongest of them, and trims. */
export function tidy(text: string): string {
  return text
    .replace(GAP, (gap) => {
      if (gap.includes(TIGHT)) return LINE
      if (gap.includes(PARAGRAPH)) return PARAGRAPH
      return gap.includes(LINE) ? LINE : ' '
    })
    .replace(/^[ \n\uFDD0]|[ \n\uFDD0]$/g, '')
}

export function oneLine(text: string): string {
  return text.replace(/[ \n\uFDD0-\uFDD4]+/g, ' ').trim()
}

export function hasBreak(text: string): boolean {
  return BREAK.test(text)
}

/** Protects the white space of code from `tidy`. */
export function kept(text: string): string {
  return text.replace(/\n/g, KEPT_LINE).replace(/ /g, KEPT_SPACE).replace(/\t/g, KEPT_TAB)
}

/** Starts the first line of tidy text with `first` and each later one with `rest`. */
export function prefixed(text: string, first: string, rest: string): string {
  return kept(first) + text.replace(/[\n\uFDD0\uFDD3]/g, (mark) => (mark === PARAGRAPH ? LINE : mark) + kept(rest))
}

export function finished(text: string): string {
  return tidy(text)
    .replaceAll(PARAGRAPH, '\n\n')
    .replaceAll(KEPT_LINE, '\n')
    .replaceAll(KEPT_SPACE, ' ')
    .replaceAll(KEPT_TAB, '\t')
}
