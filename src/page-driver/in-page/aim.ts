/** Finding a point at which a press really reaches an element, and making sure that it does. */
import type { Point } from '../types.ts'
import { controlAround } from './clickables.ts'
import { drawnEditorOf } from './drawn-editors.ts'
import { looksLikeLoading } from './effects.ts'
import { identify, meansTheSame } from './identity.ts'
import { imageOf, regionOf } from './image-maps.ts'
import { isDialog, layerAround } from './layers.ts'
import type { Aim, FramePlace, Line } from './messages.ts'
import { isSubmenu, labelsOf, ownText, wrapperOf } from './names.ts'
import { controlOf, elementOf } from './registry.ts'
import { CONTROLS, FIELDS } from './roles.ts'
import { isDisabled } from './states.ts'
import { classWords, shorten } from './text.ts'
import { closest, elementAt, holds, isPageRoot, lineage, parentOf } from './tree.ts'
import { drawnTwin, isConcealedInput, isShown } from './visibility.ts'
import { linesOf } from './walks.ts'

const SPOTS = [
  [0.5, 0.5],
  [0.15, 0.5],
  [0.85, 0.5],
  [0.5, 0.15],
  [0.5, 0.85],
  [0.03, 0.1],
  [0.97, 0.9],
] as const

/** What a person presses to work the element. */
export function surfaceOf(element: Element): Element {
  if (element instanceof HTMLAreaElement) return imageOf(element) ?? element
  if (isConcealedInput(element))
    return labelsOf(element).find(isShown) ?? drawnTwin(element) ?? parentOf(element) ?? element
  const tiny = element.matches(FIELDS) && element.getBoundingClientRect().width < 10
  return drawnEditorOf(element) ?? (tiny ? wrapperOf(element) : element)
}

/** Whether a press on `hit` works `element`, and not some other control that lies on it. */
function reaches(hit: Element | undefined, element: Element): boolean {
  if (!hit) return false
  if (hit === element || drawnEditorOf(element)?.contains(hit)) return true
  if (element instanceof HTMLAreaElement) return false
  const control = controlAround(hit)
  const surface = surfaceOf(element)
  if (holds(surface, hit))
    return !control || holds(control, surface) || control === element || isSameButton(control, element)
  if (!element.matches(FIELDS)) return labelsOf(element).some((label) => holds(label, hit))
  if (control && !holds(control, element) && control.matches(CONTROLS)) return false
  return (
    labelsOf(element).some((label) => holds(label, hit)) || holds(wrapperOf(element), hit) || isDrawnOver(hit, element)
  )
}

/** A menu item that is nothing but its link, or its title above a submenu. */
function isSameButton(inner: Element, outer: Element): boolean {
  const text = inner.textContent.trim()
  if (text === outer.textContent.trim()) return text !== '' || outer.querySelectorAll(CONTROLS).length <= 1
  const title = ownText(outer)
  return (
    title !== '' && title === ownText(inner) && closest(inner, (node) => node === outer || isSubmenu(node)) === outer
  )
}

/** A floating placeholder, or the drawn box of a checkbox. */
function isDrawnOver(hit: Element, field: Element): boolean {
  const parent = parentOf(field)
  if (!parent || isPageRoot(parent) || !holds(parent, hit) || getComputedStyle(hit).position === 'fixed') return false
  return hit.getBoundingClientRect().height <= field.getBoundingClientRect().height + 24
}

function probe(element: Element): { point?: Point; cover?: Element } {
  let cover: Element | undefined
  const surface = surfaceOf(element)
  const boxes = element instanceof HTMLAreaElement ? [regionOf(element, surface)] : [...surface.getClientRects()]
  const own = boxes.filter(hasArea)
  // An inline element around a block has no area of its own.
  const parts = [...surface.children].slice(0, 4)
  // An open submenu may fill nearly all of its item.
  const inner = own.length === 0 || parts.some(isSubmenu) ? parts.filter((part) => !isSubmenu(part)) : []
  for (const rect of [...inner.map((part) => part.getBoundingClientRect()), ...own].slice(0, 4)) {
    const left = Math.max(rect.left, 0)
    const top = Math.max(rect.top, 0)
    const width = Math.min(rect.right, innerWidth) - left
    const height = Math.min(rect.bottom, innerHeight) - top
    if (width <= 0 || height <= 0) continue
    for (const [across, down] of SPOTS) {
      const point = { x: left + width * across, y: top + height * down }
      const hit = elementAt(point.x, point.y)
      if (reaches(hit, element)) return { point }
      cover ??= hit
    }
  }
  return { cover }
}

function hasArea(rect: DOMRect): boolean {
  return rect.width > 0 && rect.height > 0
}

export function aim(id: number, { evenDisabled = false, reveal = false } = {}): Aim {
  const element = elementOf(id)
  const surface = surfaceOf(element)
  if (!evenDisabled && isDisabled(element)) return { problem: 'disabled' }
  if (!isShown(surface)) return { problem: 'hidden' }
  let found = reveal ? {} : probe(element)
  let scrolled = false
  // A sticky header or footer may cover one position and not another.
  for (const block of ['center', 'end', 'start'] as const) {
    if (found.point) break
    surface.scrollIntoView({ block, inline: 'nearest', behavior: 'instant' })
    scrolled = true
    found = probe(element)
  }
  const { x, y, width, height } = surface.getBoundingClientRect()
  if (found.point) return { point: found.point, box: { x, y, width, height }, scrolled }
  if (getComputedStyle(surface).pointerEvents === 'none') return { problem: 'disabled' }
  return found.cover && !holds(found.cover, element) ? covered(found.cover) : { problem: 'hidden' }
}

function covered(hit: Element): Aim {
  const fixed = closest(hit, (node) => getComputedStyle(node).position === 'fixed')
  const layer = layerAround(hit) ?? fixed ?? controlAround(hit) ?? hit
  const middle = elementAt(innerWidth / 2, innerHeight / 2)
  const dialog = middle && closest(middle, isDialog)
  const candidates = [layer, dialog].flatMap((each) => (each ? [linesOf(each, 400).slice(0, 10)] : []))
  const name = shorten(`${hit.getAttribute('id') ?? ''} ${classWords(hit)}`.trim(), 60)
  const bare: Line = { text: `an empty <${hit.localName}>${name ? ` (${name})` : ''}`, ids: [], at: 0 }
  const moving = [...lineage(hit)].some((node) => node.getAnimations().length > 0)
  const passing = moving || closest(hit, looksLikeLoading) !== undefined
  return { problem: 'covered', cover: candidates.find((lines) => lines.length > 0) ?? [bare], passing }
}

export function framePlace(id: number): FramePlace {
  const frame = elementOf(id) as HTMLElement
  const rect = frame.getBoundingClientRect()
  const style = getComputedStyle(frame)
  const scale = frame.offsetWidth ? rect.width / frame.offsetWidth : 1
  return {
    x: rect.x + (frame.clientLeft + Number.parseFloat(style.paddingLeft)) * scale,
    y: rect.y + (frame.clientTop + Number.parseFloat(style.paddingTop)) * scale,
    scale,
  }
}

/** Carries a point from inside a frame into this document, scrolling until the frame is what lies there. */
export function aimThroughFrame(id: number, inner: Point): Aim {
  const frame = elementOf(id)
  let hit: Element | undefined
  for (const attempt of [0, 1, 2]) {
    const { x, y, scale } = framePlace(id)
    const point = { x: x + inner.x * scale, y: y + inner.y * scale }
    hit = elementAt(point.x, point.y)
    if (hit === frame) return { point, box: { x, y, width: scale, height: scale }, scrolled: attempt > 0 }
    if (attempt === 0) frame.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' })
    else scrollBy({ left: 0, top: point.y - innerHeight / 2, behavior: 'instant' })
  }
  return hit ? covered(hit) : { problem: 'hidden' }
}

const PRESS_EVENTS = [
  'pointerdown',
  'mousedown',
  'pointerup',
  'mouseup',
  'click',
  'auxclick',
  'dblclick',
  'contextmenu',
]
const GUARD_MS = 5000
let guard: { verdict: 'none' | 'hit' | 'miss'; end: AbortController } | undefined

/**
 * The page can change between the hit test and the press. Until `disarm`, a press that would land on anything but
 * this element, still meaning what it does now, is swallowed. With no id, every press is.
 */
export function arm(id?: number): void {
  disarm()
  const control = id === undefined ? undefined : controlOf(id)
  const meaning = control && identify(control.element, control.role, control.name)
  const own: NonNullable<typeof guard> = { verdict: 'none', end: new AbortController() }
  const isRight = (event: MouseEvent): boolean => {
    if (id === undefined || !meaning || !control.element.isConnected) return false
    const { element, role, name } = controlOf(id)
    const now = { ...identify(element, role, name), href: meaning.href }
    return reaches(elementAt(event.clientX, event.clientY), element) && meansTheSame(meaning, now)
  }
  // Pressing takes the focus from a field, whose error message may then push the element from under the pointer.
  let released = false
  const slippedAway = ({ clientX: x, clientY: y }: MouseEvent): boolean => {
    const rects = control?.element.isConnected && control.role !== 'text' ? [...control.element.getClientRects()] : []
    const under = rects.some(({ left, right, top, bottom }) => x >= left && x <= right && y >= top && y <= bottom)
    return rects.length > 0 && !under && !reaches(elementAt(x, y), control?.element as Element)
  }
  const check = (event: Event): void => {
    if (!event.isTrusted) return
    if (event.type === 'pointerup' && !released) {
      released = true
      if (own.verdict === 'hit' && slippedAway(event as MouseEvent)) own.verdict = 'miss'
    }
    if (own.verdict === 'none') own.verdict = isRight(event as MouseEvent) ? 'hit' : 'miss'
    if (own.verdict === 'hit') return
    event.preventDefault()
    event.stopImmediatePropagation()
  }
  const signal = AbortSignal.any([own.end.signal, AbortSignal.timeout(GUARD_MS)])
  for (const type of PRESS_EVENTS) addEventListener(type, check, { capture: true, signal })
  guard = own
}

export function disarm(): 'none' | 'hit' | 'miss' {
  const verdict = guard?.verdict ?? 'none'
  guard?.end.abort()
  guard = undefined
  return verdict
}
