import type { Point } from '../types.ts'
import { isDialog } from './layers.ts'
import type { ScrollReport } from './messages.ts'
import { type Axis, isPane, scrollPosition, scrollRange } from './panes.ts'
import { anchorId, elementOf } from './registry.ts'
import { closest, elementAt, isFrame } from './tree.ts'

export type Direction = 'down' | 'up' | 'left' | 'right' | 'top' | 'bottom'

/** The share of a pane that one scroll moves, so that no line is skipped behind a sticky header. */
const PAGE = 0.85

/** With nothing here to scroll: the frame to ask instead, or where to turn the wheel for a page that scrolls by script. */
export type Scrolled = ScrollReport | { frame: number } | { wheelAt: Point }

function axisOf(direction: Direction): Axis {
  return direction === 'left' || direction === 'right' ? 'x' : 'y'
}

function pageScrolls(axis: Axis): boolean {
  const page = document.scrollingElement
  return page !== null && scrollRange(page, axis) > 4
}

/** What a person's wheel would move: an open dialog, else the pane that fills most of the screen, else the page. */
function mainScroller(axis: Axis): Element | undefined {
  const scrolls = (element: Element): boolean => isPane(element, axis) || isFrame(element)
  const middle = elementAt(innerWidth / 2, innerHeight / 2)
  if (middle && closest(middle, isDialog)) return closest(middle, scrolls) ?? largestPane(axis)
  const pane = largestPane(axis)
  const page = pageScrolls(axis) ? (document.scrollingElement as Element) : undefined
  if (!page || !pane) return page ?? pane
  const barelyScrolls = scrollRange(page, axis) < innerHeight / 8
  return barelyScrolls && visibleArea(pane) > (innerWidth * innerHeight) / 4 ? pane : page
}

function largestPane(axis: Axis): Element | undefined {
  const panes = new Set<Element>()
  const add = (element: Element | undefined): void => {
    const pane = closest(element, (node) => isPane(node, axis) || isFrame(node))
    if (pane) panes.add(pane)
  }
  for (const x of [0.03, 0.15, 0.5, 0.85]) {
    for (const y of [0.08, 0.25, 0.5, 0.8]) add(elementAt(innerWidth * x, innerHeight * y))
  }
  return [...panes].sort((a, b) => visibleArea(b) - visibleArea(a))[0]
}

function visibleArea(element: Element): number {
  const { left, right, top, bottom } = element.getBoundingClientRect()
  return (Math.min(right, innerWidth) - Math.max(left, 0)) * (Math.min(bottom, innerHeight) - Math.max(top, 0))
}

function scrollerFor(element: Element, axis: Axis): Element | undefined {
  if (isFrame(element)) return element
  if (element.localName === 'canvas') return undefined
  const inside = isDialog(element) ? [...element.querySelectorAll('*')].find((each) => isPane(each, axis)) : undefined
  const pane = inside ?? closest(element, (node) => isPane(node, axis))
  return pane ?? (pageScrolls(axis) ? (document.scrollingElement as Element) : undefined)
}

export function scroll(id: number | undefined, direction: Direction, amount: number | undefined): Scrolled {
  const axis = axisOf(direction)
  const element = id === undefined ? undefined : elementOf(id)
  const scroller = element ? scrollerFor(element, axis) : mainScroller(axis)
  if (scroller && isFrame(scroller)) return { frame: anchorId(scroller) }
  if (!scroller) {
    const { x, y, width, height } = element?.getBoundingClientRect() ?? new DOMRect(0, 0, innerWidth, innerHeight)
    return { wheelAt: { x: x + width / 2, y: y + height / 2 } }
  }
  const isPage = scroller === document.scrollingElement
  if (!isPage) scroller.scrollIntoView({ block: 'nearest', behavior: 'instant' })
  const before = scrollPosition(scroller, axis)
  const screen = axis === 'y' ? scroller.clientHeight : scroller.clientWidth
  const far = direction === 'top' || direction === 'bottom'
  const distance = far ? scroller.scrollHeight : (amount ?? Math.round(screen * PAGE))
  const signed = direction === 'up' || direction === 'left' || direction === 'top' ? -distance : distance
  scroller.scrollBy({ [axis === 'y' ? 'top' : 'left']: signed, behavior: 'instant' })
  const pane = isPage ? undefined : anchorId(scroller)
  return { ...scrollReport(pane, direction), moved: scrollPosition(scroller, axis) !== before }
}

/** Asked again once the page has settled, since an endless list grows as it is scrolled. */
export function scrollReport(pane: number | undefined, direction: Direction): ScrollReport {
  const scroller = pane === undefined ? (document.scrollingElement as Element) : elementOf(pane)
  const axis = axisOf(direction)
  return { moved: true, pane, position: scrollPosition(scroller, axis), length: scrollRange(scroller, axis) }
}

/** Brings an element into view, unless it is a pane or frame, which a scroll moves instead. */
export function reveal(id: number): boolean {
  const element = elementOf(id)
  if (isFrame(element) || isDialog(element) || isPane(element, 'y') || isPane(element, 'x')) return false
  element.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' })
  return true
}
