/** The walks that the driver asks for. */

import { touchedElements } from './effects.ts'
import { markupRevision } from './markup.ts'
import { type Line, REF_MARK, type WalkRequest, type WalkResult } from './messages.ts'
import { acceptPlaces, anchorId, elementOf, nodeOf } from './registry.ts'
import { headingLevel } from './roles.ts'
import { shorten, textOf } from './text.ts'
import { hasUnprobedHosts } from './tree.ts'
import { isShown } from './visibility.ts'
import { type RangeOptions, WalkRange } from './walk-range.ts'
import { Walker } from './walker.ts'

const MAX_VIEW_CHARS = 40_000
const allElements = document.getElementsByTagName('*')

/** `undefined` if the node to start from has left the page. */
export function walk(request: WalkRequest): WalkResult | undefined {
  if (request.view || request.orView) acceptPlaces({ ifMarkupChanged: true })
  const { root, orView, maxChars } = request
  const startId = request.from ?? request.after
  const node = startId === undefined ? undefined : nodeOf(startId)
  if (startId !== undefined && !node) return undefined
  const top = root === undefined ? document.documentElement : elementOf(root)
  const start = node && node !== top ? { node, inclusive: request.from !== undefined } : undefined
  const huge = orView !== undefined && allElements[orView.elements] !== undefined
  if (!request.view && !huge && request.viewAt !== markupRevision()) {
    const whole = run(top, { start, maxChars: orView?.chars ?? maxChars, maxElements: orView?.elements })
    if (!orView || !whole.range.cut) return resultOf(whole.walker, whole.range, !start && root === undefined)
  }
  const touched = request.touched ? touchedElements() : []
  const view = run(top, { view: true, touched, maxChars: MAX_VIEW_CHARS })
  return resultOf(view.walker, view.range, true)
}

function run(top: Element | null, options: RangeOptions): { walker: Walker; range: WalkRange } {
  const range = new WalkRange(options)
  const walker = new Walker(range)
  if (top) walker.walk(top)
  return { walker, range }
}

function resultOf(walker: Walker, range: WalkRange, mayInherit: boolean): WalkResult {
  return {
    lines: walker.writer.finish(mayInherit),
    view: range.band !== undefined,
    revision: markupRevision(),
    cut: range.cut,
    above: range.above,
    below: range.firstBelow && anchorId(range.firstBelow),
    unprobed: hasUnprobedHosts(),
  }
}

/** The lines of one element, for a message about it. */
export function linesOf(element: Element, maxChars: number): Line[] {
  return run(element, { maxChars }).walker.writer.finish(false)
}

/** Headings that are off screen, the most important first if there are too many, in reading order. */
export function outline(maxLines: number): { lines: Line[]; omitted: number } {
  const headings = [...document.querySelectorAll('h1, h2, h3, h4, h5, h6, [role=heading]')].filter((heading) => {
    const { top, bottom, height } = heading.getBoundingClientRect()
    return height > 1 && (bottom <= 0 || top >= innerHeight)
  })
  const chosen = new Set(headings.toSorted((a, b) => headingLevel(a) - headingLevel(b)).slice(0, maxLines))
  const lines = headings.flatMap((heading): Line[] => {
    const text = chosen.has(heading) && isShown(heading) ? shorten(textOf(heading), 60) : ''
    if (!text) return []
    const id = anchorId(heading)
    return [{ text: `${'#'.repeat(headingLevel(heading))} ${text} ${REF_MARK}`, ids: [id], at: id }]
  })
  return { lines, omitted: headings.length - chosen.size }
}

export function isHeading(id: number): boolean {
  return headingLevel(elementOf(id)) > 0
}

/** Of lines that an earlier view held, those whose node has really gone, and not just scrolled away. */
export function vanished(anchors: number[]): number[] {
  return anchors.filter((id) => {
    const node = nodeOf(id)
    const element = node instanceof Element ? node : node?.parentElement
    return !element || !isShown(element)
  })
}
