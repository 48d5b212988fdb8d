/** Parts of a page that scroll by themselves. */
import { scrollsByScript } from './clickables.ts'
import { isPageRoot } from './tree.ts'

const SLACK = 4

export type Axis = 'x' | 'y'

export function scrollRange(element: Element, axis: Axis): number {
  return axis === 'y' ? element.scrollHeight - element.clientHeight : element.scrollWidth - element.clientWidth
}

export function scrollPosition(element: Element, axis: Axis): number {
  return Math.round(Math.abs(axis === 'y' ? element.scrollTop : element.scrollLeft))
}

export function isPane(element: Element, axis: Axis, style = getComputedStyle(element)): boolean {
  const overflow = axis === 'y' ? style.overflowY : style.overflowX
  if (overflow === 'visible' || overflow === 'clip' || element === document.scrollingElement) return false
  if (isPageRoot(element) && getComputedStyle(document.documentElement).overflowY === 'visible') return false
  // Pages that draw their own scrollbars hide the overflow and listen to the wheel.
  if (overflow === 'hidden' && !scrollsByScript(element)) return false
  return scrollRange(element, axis) > SLACK
}

/** Where a pane stands, if a person would think of it as one. */
export function paneState(element: Element, style: CSSStyleDeclaration): string | undefined {
  if (element.clientHeight < 40 || element.localName === 'pre') return undefined
  const axis = (['y', 'x'] as const).find((each) => isPane(element, each, style) && scrollRange(element, each) > 24)
  if (!axis) return undefined
  const position = scrollPosition(element, axis)
  const [before, after] = axis === 'y' ? ['above', 'below'] : ['left', 'right']
  const sides = [position > SLACK ? before : '', position < scrollRange(element, axis) - SLACK ? after : '']
  return `scrolls, more ${sides.filter(Boolean).join(' and ')}`
}
