/** What a control belongs to: the row that it acts on, and the section that it stands in. */

import { isDialog, isLayer } from './layers.ts'
import { distrustMarkup, perMarkup } from './markup.ts'
import { perRunByKey } from './memo.ts'
import { nameOf } from './names.ts'
import { FIELDS, isField, isRow } from './roles.ts'
import { isSecret } from './secrets.ts'
import { clean, hasWords, shorten, textOf } from './text.ts'
import { forEachChild, isElement, isPageRoot, parentOf, rootOf, shadowOf } from './tree.ts'
import { NEVER_SHOWN } from './visibility.ts'

const MAX_DEPTH = 9
const MAX_TEXTS = 16
const MAX_TEXT = 80
const NO_ROW_TEXT = new Set(['button', 'select', 'textarea', 'svg', 'ul', 'ol', 'table'])
const ITEM_ROLES = /^(listitem|option|treeitem|article)$/

/** Elements that have been seen to hold rows. */
const lists = new WeakSet<ParentNode>()

export interface Row {
  element: Element
  /** Its pieces of text in order, without the control's own, button labels or nested lists. */
  texts: string[]
}

/** The nearest of a series of like things (table rows, list items, cards) that holds the control and says something. */
export function rowOf(control: Element, role: string, onlyDeclared = false): Row | undefined {
  if (role === 'row') return { element: control, texts: piecesOf(control).map(({ text }) => text) }
  // An item of a list is known by its own name, not by the items beside it.
  const mayInfer = !onlyDeclared && !declaresRow(control)
  let node = parentOf(control)
  for (let depth = 0; node && depth < MAX_DEPTH && !isPageRoot(node); depth++, node = parentOf(node)) {
    if (declaresRow(node) || (mayInfer && isRepeated(node, control, role))) {
      const texts = rowTexts(node, control, role)
      if (texts.length > 0) return { element: node, texts }
    }
    if (isDialog(node)) break
  }
  return undefined
}

function declaresRow(element: Element): boolean {
  return isRow(element) || element.localName === 'li' || ITEM_ROLES.test(element.getAttribute('role') ?? '')
}

function isRepeated(node: Element, control: Element, role: string): boolean {
  const siblings = [node.nextElementSibling, node.previousElementSibling].filter((sibling) => sibling !== null)
  // A list that has shrunk to one entry still recycles it.
  const list = node.parentNode as ParentNode
  if (siblings.length === 0)
    return lists.has(list) || (!isField(control, role) && /(^|[-_])(row|item)$/.test(node.classList[0] ?? ''))
  const repeated = siblings.some(
    (sibling) => sibling.localName === node.localName && holdsTwin(sibling, node, control, role),
  )
  if (repeated) lists.add(list)
  return repeated
}

/** None for a box with so many that it is a part of the page, not a row. */
const elementsByTag = perRunByKey((tag: string) =>
  perRunByKey((box: Element) => {
    const found = (shadowOf(box) ?? box).querySelectorAll(tag)
    return found.length > 20 ? [] : [...found]
  }),
)

function holdsTwin(sibling: Element, node: Element, control: Element, role: string): boolean {
  const candidates = elementsByTag(control.localName)(sibling)
  const kind = control.classList[0]
  const sameKindOfRow = kind !== undefined && node.classList.length > 0 && node.classList[0] === sibling.classList[0]
  return candidates.some((twin) =>
    isField(control, role)
      ? twin.getAttribute('type') === control.getAttribute('type') && nameOf(twin, role) === nameOf(control, role)
      : twin.textContent === control.textContent || (sameKindOfRow && twin.classList[0] === kind),
  )
}

function rowTexts(row: Element, control: Element, role: string): string[] {
  const texts = piecesOf(row).flatMap(({ node, text }) => (control.contains(node) ? [] : text))
  if (isField(control, role) || texts.some((text) => /\p{L}/u.test(text))) return texts
  // In an editable table the values are all that tells one row from another, and they are not in the markup.
  const inputs = [...row.querySelectorAll('input')].filter((input) => input.type === 'text' && !isSecret(input))
  if (inputs.length > 0) distrustMarkup()
  return [...texts, ...inputs.map((input) => shorten(clean(input.value), MAX_TEXT)).filter(Boolean)]
}

const piecesOf = perRunByKey((row: Element) => {
  const pieces: { node: Node; text: string }[] = []
  const read = (node: Node): void => {
    if (pieces.length >= MAX_TEXTS) return
    if (isElement(node)) {
      if (node.localName === 'img') pieces.push({ node, text: shorten(clean(node.getAttribute('alt')), MAX_TEXT) })
      else if (saysSomething(node)) forEachChild(node, read)
    } else if (node instanceof Text && hasWords(node.data)) pieces.push({ node, text: joinedText(node) })
  }
  forEachChild(row, read)
  return pieces.filter((piece) => piece.text !== '')
})

export function saysSomething(element: Element): boolean {
  const tag = element.localName
  if (NEVER_SHOWN.has(tag) || NO_ROW_TEXT.has(tag) || element.hasAttribute('contenteditable')) return false
  return element.getAttribute('role') !== 'button' && (tag === 'slot' || element.checkVisibility())
}

/** Frameworks render `Order {id}` as two text nodes. The first with words in it speaks for its neighbours. */
function joinedText(node: Text): string {
  for (let before = node.previousSibling; before instanceof Text; before = before.previousSibling) {
    if (hasWords(before.data)) return ''
  }
  return shorten(clean(node.wholeText), MAX_TEXT)
}

/** What a dialog or pop-over is asking: the same "OK" under another question is another control. */
export function questionOf(control: Element, role: string): string[] {
  const layer = role === 'button' || role === 'clickable' || role === 'link' ? layerOf(parentOf(control)) : undefined
  if (!layer) return []
  // Below its title, the text of a form changes as it is filled in.
  return rowTexts(layer, control, role).slice(0, layer.querySelector(FIELDS) ? 1 : 4)
}

const layerOf: (element: Element | undefined) => Element | undefined = perRunByKey((element) =>
  !element || isLayer(element) ? element : layerOf(parentOf(element)),
)

const TITLES = 'h1, h2, h3, h4, h5, h6, [role=heading], legend, caption'
const titlesIn = perMarkup((root) => [...root.querySelectorAll(TITLES)])
const titleText = perRunByKey((title: Element) => (title.checkVisibility() ? shorten(textOf(title), MAX_TEXT) : ''))

/** The title of the nearest section that holds the element. */
export function sectionOf(element: Element): string {
  const root = rootOf(element)
  const titles = titlesIn(root)
  const before = countBefore(titles, element)
  for (let index = before - 1; index >= Math.max(0, before - 12); index--) {
    const title = titles[index] as Element
    if (title.contains(element) || !scopeOf(title)?.contains(element)) continue
    const text = titleText(title)
    if (text) return text
  }
  return root instanceof ShadowRoot ? sectionOf(root.host) : ''
}

function countBefore(titles: Element[], element: Element): number {
  let low = 0
  let high = titles.length
  while (low < high) {
    const middle = (low + high) >> 1
    const follows = (titles[middle] as Element).compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING
    if (follows) low = middle + 1
    else high = middle
  }
  return low
}

/** A title rules its parent and, through wrappers that hold little but the title, their parent. */
const scopeOf = perRunByKey((title: Element) => {
  let scope = title.parentElement
  if (title.localName === 'legend' || title.localName === 'caption') return scope
  for (let depth = 0; scope?.parentElement && depth < 3 && isHeader(scope, title); depth++) scope = scope.parentElement
  return scope
})

function isHeader(scope: Element, title: Element): boolean {
  return scope.getBoundingClientRect().height <= title.getBoundingClientRect().height + 64
}
