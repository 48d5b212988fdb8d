import { perRun, perRunByKey } from './memo.ts'
import { CONTROLS } from './roles.ts'
import { isPageRoot, lineage, parentOf } from './tree.ts'

export const NEVER_SHOWN = new Set(['script', 'style', 'template', 'noscript', 'head', 'datalist', 'option', 'wbr'])

/** Controls that pages make transparent and lay over a drawing of their own. */
const OVERLAID = 'input[type=checkbox], input[type=radio], input[type=file], input[role=combobox], select'
const CONCEALABLE = new Set(['checkbox', 'radio', 'file'])
const FAINTEST = 0.03

/** A walk, a name and a look up from a label all ask about the same boxes. */
const judgedBoxes = perRun(() => new Map<Element, boolean>())

/** Whether an element that takes part in layout hides itself and all it holds. `visibility` is judged text by text. */
export function hidesItself(element: Element, style: CSSStyleDeclaration, display = style.display): boolean {
  // Reading a style is most of a walk's cost, and an inline box can neither clip nor be placed.
  if (display === 'inline' && !element.hasAttribute('style')) return isFadedOut(element, style)
  const judged = judgedBoxes()
  const hides = judged.get(element) ?? (isFadedOut(element, style) || isOutOfSight(element, style, display))
  judged.set(element, hides)
  return hides
}

function isFadedOut(element: Element, style: CSSStyleDeclaration): boolean {
  const { opacity } = style
  return opacity !== '1' && Number(opacity) < FAINTEST && !isOverlaid(element) && !awaitsScrolling(element, style)
}

function isOutOfSight(element: Element, style: CSSStyleDeclaration, display: string): boolean {
  if (element.hasAttribute('style') && isWipedOut(style)) return true
  const { position } = style
  const placed = position === 'absolute' || position === 'fixed'
  const clips = display !== 'inline' && style.overflowX !== 'visible' && !isPageRoot(element)
  if (!placed && !clips) return position === 'relative' && style.left.startsWith('-') && isOffPage(element, false)
  const rect = element.getBoundingClientRect()
  if (clips && (rect.width <= 1 || rect.height <= 1)) return display !== 'contents' && !letsChildEscape(element)
  if (!placed) return false
  return (
    isClippedAway(style) ||
    (rect.width * rect.height === 0 && isWipedOut(style)) ||
    isSlidAside(element, style, rect) ||
    (rect.width > 0 && isOffPage(element, position === 'fixed', rect))
  )
}

/** Scaled to nothing in either direction, or filtered away. */
function isWipedOut({ transform, filter }: CSSStyleDeclaration): boolean {
  return /^matrix\((0, 0,|[^,]+, [^,]+, 0, 0,)/.test(transform) || filter.includes('opacity(0)')
}

function isOverlaid(element: Element): boolean {
  const wrapsCombobox = element.childElementCount === 1 && element.firstElementChild?.matches('input[role=combobox]')
  return element.matches(OVERLAID) || (wrapsCombobox === true && element.textContent.trim() === '')
}

/** Content that fades in when it is scrolled to is part of the page. */
function awaitsScrolling(element: Element, style: CSSStyleDeclaration): boolean {
  const inFlow = style.position === 'static' || style.position === 'relative'
  if (!inFlow || style.transitionDuration === '0s' || style.transform === 'none') return false
  return element.getBoundingClientRect().top > innerHeight
}

function letsChildEscape(element: Element): boolean {
  const child = element.firstElementChild
  return child !== null && getComputedStyle(child).position === 'fixed'
}

function isClippedAway(style: CSSStyleDeclaration): boolean {
  const clip = style.getPropertyValue('clip')
  return /^rect\([01]px, [01]px, [01]px, [01]px\)$/.test(clip) || /^inset\((50|100)%\)$/.test(style.clipPath)
}

/** A drawer that waits beside the box it will slide into. */
function isSlidAside(element: Element, style: CSSStyleDeclaration, { left, right }: DOMRect): boolean {
  const box = style.transform === 'none' ? null : (element as HTMLElement).offsetParent
  if (!box || getComputedStyle(box).overflowX !== 'hidden' || box.scrollLeft > 0) return false
  const frame = box.getBoundingClientRect()
  return right - left > frame.width / 2 && (left >= frame.right || right <= frame.left)
}

function isOffPage(element: Element, fixed: boolean, rect = element.getBoundingClientRect()): boolean {
  if (fixed) return rect.right <= 0 || rect.bottom < 0 || rect.left >= innerWidth || rect.top > innerHeight
  if (rect.right > 0 && rect.bottom > 0) return false
  // No scrolling brings back what lies before the start of every pane around it.
  let { right, bottom } = rect
  for (const ancestor of lineage(element)) {
    right += ancestor.scrollLeft
    bottom += ancestor.scrollTop
  }
  return (right <= 0 && getComputedStyle(element).direction === 'ltr') || bottom < 0
}

export function showsText(style: CSSStyleDeclaration): boolean {
  if (style.visibility !== 'visible' || Number.parseFloat(style.fontSize) < 2) return false
  if (style.color === 'rgba(0, 0, 0, 0)' && style.backgroundClip !== 'text') return false
  return Number.parseFloat(style.textIndent) > -999
}

export function isInline(display: string): boolean {
  return display.startsWith('inline') || display === 'contents' || display.startsWith('ruby') || display === 'math'
}

/** Whether a person could see the element after scrolling to it. */
export function isShown(element: Element): boolean {
  const own = getComputedStyle(element)
  if (own.visibility !== 'visible') return false
  if (own.display !== 'contents' && !element.checkVisibility()) return false
  return !isHiddenFromAbove(element)
}

const isHiddenFromAbove: (element: Element | undefined) => boolean = perRunByKey(
  (element) =>
    element !== undefined &&
    (element.hasAttribute('inert') ||
      hidesItself(element, getComputedStyle(element)) ||
      isHiddenFromAbove(parentOf(element))),
)

/** A checkbox, radio or file input that is out of sight, so that its label stands for it. */
export function isConcealedInput(element: Element): element is HTMLInputElement {
  return element instanceof HTMLInputElement && CONCEALABLE.has(element.type) && isConcealed(element)
}

const isConcealed = perRunByKey((input: HTMLInputElement) => {
  const { width, height } = input.getBoundingClientRect()
  if (width <= 1 || height <= 1) return true
  const style = getComputedStyle(input)
  return style.visibility !== 'visible' || style.pointerEvents === 'none' || hidesItself(input, style)
})

/** What a page draws right after a concealed checkbox or radio, to be pressed in its place. */
export function drawnTwin(input: HTMLInputElement): Element | undefined {
  const next = input.nextElementSibling
  if (!next || input.type === 'file' || next.matches(`label, ${CONTROLS}`) || next.querySelector(CONTROLS))
    return undefined
  return getComputedStyle(next).cursor === 'pointer' && isShown(next) ? next : undefined
}

export function isDrawnTwin(element: Element): boolean {
  const input = element.previousElementSibling
  return input !== null && isConcealedInput(input) && drawnTwin(input) === element
}
