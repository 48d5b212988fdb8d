import { forEachChild, isElement } from './tree.ts'
import { hidesItself, isInline, NEVER_SHOWN, showsText } from './visibility.ts'

/** Control, zero-width and direction characters, icon fonts' private glyphs, and the invisible "tag" alphabet. */
const UNSEEN = /(?![\t\n\r\u200d])[\p{Cc}\p{Cf}\p{Co}]/gu
const PLAIN = /^[ -~\t\n\r]*$/
const BLANK = /^[ \t\n\r]+$/

export function squeeze(text: string): string {
  if (BLANK.test(text)) return ' '
  return (PLAIN.test(text) ? text : text.replace(UNSEEN, '')).replace(/\s+/g, ' ')
}

export function clean(text: string | null | undefined): string {
  return text ? squeeze(text).trim() : ''
}

export function shorten(text: string, max: number): string {
  return text.length <= max
    ? text
    : `${text
        .slice(0, max - 1)
        .toWellFormed()
        .trimEnd()}…`
}

export function quote(text: string): string {
  return `"${text.replaceAll('"', '\\"')}"`
}

export function hasWords(text: string): boolean {
  return /[\p{L}\p{N}]/u.test(text)
}

/** For comparing names as people write them: "删 除" is "删除", and "Email *:" is "email". */
export function comparable(name: string): string {
  if (/^\w+( \w+)*$/.test(name)) return name.toLowerCase()
  const folded = name.normalize('NFKC').toLowerCase()
  const spaced = folded.replace(/(?<=[^\p{ASCII}])\s+|\s+(?=[^\p{ASCII}])/gu, '').replace(/\s+/g, ' ')
  return spaced.replace(/^[\s*]+|[\s*:]+$/g, '') || spaced.trim()
}

const HOLDS_NO_TEXT = new Set(['select', 'textarea', 'input', 'iframe', 'style', 'svg'])

export interface TextOptions {
  max?: number
  /** Leaves an element out, with all it holds. */
  skip?: (element: Element) => boolean
  /** Reads hidden text and the labels of pictures and icons too, as a screen reader would. */
  spoken?: boolean
}

/** The text that an element shows, on one line. It may run a little past `max`. */
export function textOf(root: Element, { max = 200, skip, spoken }: TextOptions = {}): string {
  let text = ''
  const read = (element: Element, style: CSSStyleDeclaration): void => {
    let shown: boolean | undefined
    forEachChild(element, (child) => {
      if (text.length > max) return
      if (isElement(child)) enter(child)
      else if (child instanceof Text) {
        const piece = squeeze(child.data)
        if (piece !== ' ') shown ??= spoken || showsText(style)
        if (piece === ' ' ? !text.endsWith(' ') : shown) text += piece
      }
    })
  }
  const enter = (element: Element): void => {
    const tag = element.localName
    if (NEVER_SHOWN.has(tag) || skip?.(element)) return
    const style = getComputedStyle(element)
    const { display } = style
    if (display === 'none' || (!spoken && hidesItself(element, style, display))) return
    const label = spoken ? pictureLabel(element) : ''
    const gap = label || tag === 'br' || display !== 'inline' ? ' ' : ''
    text += gap + label
    if (!label && !HOLDS_NO_TEXT.has(tag)) read(element, style)
    if (!isInline(display) || label) text += ' '
  }
  read(root, getComputedStyle(root))
  return clean(text)
}

function pictureLabel(element: Element): string {
  const title = element.localName === 'svg' ? element.querySelector('title')?.textContent : undefined
  return clean(element.getAttribute('aria-label') ?? element.getAttribute('alt') ?? title)
}

/** The words in an element's classes: `btn-primary isActive` gives `btn primary is active`. */
export function classWords(element: Element): string {
  return wordsIn(element.getAttribute('class') ?? '')
}

export function wordsIn(identifier: string): string {
  return identifier
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim()
    .toLowerCase()
}
