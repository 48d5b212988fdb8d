/** Elements with no role that still act when clicked. */
import { CONTROLS, FIELDS, isRow, roleOf } from './roles.ts'
import { textOf } from './text.ts'
import { isPageRoot, lineage, parentOf, shadowOf } from './tree.ts'

const pressable = new WeakSet<Element>()
const holdsPressable = new WeakSet<Element>()
const scriptScrolled = new WeakSet<Element>()

const LISTS = new Set(['ul', 'ol', 'menu', 'dl'])
const NEVER_ONE_CONTROL = new Set(['form', 'table', 'tbody', 'thead', 'main', 'nav', 'dialog', 'details', 'iframe'])
const POINTERS = new Set(['pointer', 'grab', 'move'])
const MAX_TEXT = 400
const MAX_PARTS = 30

/** The driver learns of listeners from Chrome. Returns whether any of this is news that could change a walk. */
export function addListeners(kinds: ('press' | 'wheel')[], ...nodes: Node[]): boolean {
  let news = false
  nodes.forEach((node, index) => {
    if (!(node instanceof Element) || node.ownerDocument !== document || isPageRoot(node)) return
    if (kinds[index] === 'wheel') scriptScrolled.add(node)
    else {
      pressable.add(node)
      for (const ancestor of lineage(parentOf(node))) holdsPressable.add(ancestor)
    }
    news ||= roleOf(node) === undefined
  })
  return news
}

export function scrollsByScript(element: Element): boolean {
  const parent = element.parentElement
  return scriptScrolled.has(element) || (parent !== null && scriptScrolled.has(parent))
}

export function mayHoldControls(element: Element): boolean {
  return holdsPressable.has(element) || shadowOf(element) !== undefined || element.querySelector(CONTROLS) !== null
}

export function isPointer(cursor: string): boolean {
  return POINTERS.has(cursor)
}

/** What an element inherits from those around it. */
export interface Surroundings {
  pointer: boolean
  inControl: boolean
  /** The parent handles clicks for its items. */
  delegated: boolean
}

/** `items` means that the element handles clicks on behalf of its children, each of which is then a control. */
export type Behaviour = 'clickable' | 'draggable' | 'items' | undefined

function isDraggable(element: Element): boolean {
  return element.getAttribute('draggable') === 'true'
}

function startsToPoint(cursor: string, around: Surroundings): boolean {
  return !around.pointer && !around.inControl && isPointer(cursor)
}

export function mayAct(element: Element, cursor: string, around: Surroundings): boolean {
  return around.delegated || pressable.has(element) || startsToPoint(cursor, around) || isDraggable(element)
}

export function behaviourOf(element: Element, cursor: string, around: Surroundings): Behaviour {
  if (!mayAct(element, cursor, around)) return undefined
  const listens = pressable.has(element)
  const draggable = isDraggable(element)
  const points = startsToPoint(cursor, around)
  if (isPageRoot(element) || cursor === 'not-allowed' || cursor.endsWith('-resize')) return undefined
  if (isListOfItems(element)) return around.inControl ? undefined : 'items'
  if (NEVER_ONE_CONTROL.has(element.localName) || !hasControlSize(element)) return undefined
  const role = draggable || cursor === 'grab' || cursor === 'move' ? 'draggable' : 'clickable'
  const signalled = points || draggable
  const inner = [...element.querySelectorAll(CONTROLS)].filter((control) => control.checkVisibility())
  if (inner.length === 0) {
    if (signalled) return role
    if (element.localName === 'label' || delegatesForParts(element)) return undefined
    return holdsPressable.has(element) && !isItem(element) ? undefined : withinLimit(element, role)
  }
  if (!signalled && !(listens && isItem(element))) return undefined
  return draggable || !isMereWrapper(element, inner) ? role : undefined
}

/** It listens for a table, or for several things inside it that each look pressable. */
function delegatesForParts(element: Element): boolean {
  if (element.querySelector('table')) return true
  const points = (node: Element | null): boolean => node !== null && isPointer(getComputedStyle(node).cursor)
  const parts = [...element.querySelectorAll('*')].slice(0, MAX_PARTS)
  return parts.filter((part) => points(part) && !points(part.parentElement) && part.checkVisibility()).length > 1
}

function withinLimit(element: Element, role: Behaviour): Behaviour {
  return textOf(element, { max: MAX_TEXT }).length > MAX_TEXT ? undefined : role
}

function hasControlSize(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect()
  // A frame may be no larger than the one control that it holds.
  return width > 1 && height > 1 && width * height < Math.max(innerWidth * innerHeight * 0.6, 200_000)
}

function isListOfItems(element: Element): boolean {
  const first = element.firstElementChild
  if (!first || isRow(element)) return false
  if (LISTS.has(element.localName) || element.localName === 'tbody') return true
  const kind = first.classList[0]
  if (!kind || element.childElementCount < 3) return false
  return [...element.children].every((child) => child.localName === first.localName && child.classList[0] === kind)
}

export function isItem(element: Element): boolean {
  const parent = element.parentElement
  return isRow(element) || element.localName === 'li' || (parent !== null && isListOfItems(parent))
}

/** It only dresses up the control inside it, which gets the ref. */
function isMereWrapper(element: Element, inner: Element[]): boolean {
  if (!isItem(element) && inner.some((control) => control.matches(FIELDS))) return true
  return textOf(element, { skip: (child) => inner.includes(child) || LISTS.has(child.localName) }) === ''
}

/** The role that a walk gives the element, worked out from the page root down. */
export function controlRoleOf(element: Element): string | undefined {
  return controlsAlong(element).get(element)
}

/** The innermost control that holds the element, or is the element. */
export function controlAround(element: Element): Element | undefined {
  return [...controlsAlong(element).keys()].at(-1)
}

function controlsAlong(element: Element): Map<Element, string> {
  const controls = new Map<Element, string>()
  let around: Surroundings = { pointer: false, inControl: false, delegated: false }
  for (const node of [...lineage(element)].reverse()) {
    const { cursor } = getComputedStyle(node)
    const labels = node instanceof HTMLLabelElement && node.control !== null
    const role = roleOf(node) ?? (labels ? undefined : behaviourOf(node, cursor, around))
    const isControl = role !== undefined && role !== 'items'
    if (isControl) controls.set(node, role)
    around = { pointer: isPointer(cursor), inControl: around.inControl || isControl, delegated: role === 'items' }
  }
  return controls
}
