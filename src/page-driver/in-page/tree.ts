/** The tree as it is rendered: through shadow roots, open or closed, and slots. */
import { watchMarkup } from './markup.ts'

const closedRoots = new WeakMap<Element, ShadowRoot>()
const enteredRoots = new Set<ShadowRoot>()
const probed = new WeakSet<Element>()
let unprobed: Element[] = []

export function shadowOf(element: Element): ShadowRoot | undefined {
  return element.shadowRoot ?? closedRoots.get(element)
}

/** Script cannot see a closed root, so likely hosts are noted here and the driver asks Chrome about them. */
export function noteLikelyHost(element: Element, tag: string): void {
  const custom = tag.includes('-')
  if (!(custom || PLAIN_HOSTS.has(tag)) || probed.has(element) || element.shadowRoot) return

  if (custom ? !element.matches(':defined') : !mayBeHostYet(element, tag)) return
  probed.add(element)
  unprobed.push(element)
}

/** An empty box with no height may get its root later, and is looked at then. Spans of text are too many to ask about. */
function mayBeHostYet(element: Element, tag: string): boolean {
  if (!element.hasChildNodes()) return (element as HTMLElement).offsetHeight > 0
  return tag === 'div' || tag === 'section' || (element.firstElementChild?.hasAttribute('slot') ?? false)
}

export function hasUnprobedHosts(): boolean {
  return unprobed.length > 0
}

export function takeUnprobedHosts(): Element[] {
  const hosts = unprobed
  unprobed = []
  return hosts
}

function enter(root: ShadowRoot): void {
  enteredRoots.add(root)
  watchMarkup(root)
}

/** The document, and every shadow root that a walk has entered. */
export function knownRoots(): (Document | ShadowRoot)[] {
  for (const root of enteredRoots) if (!root.isConnected) enteredRoots.delete(root)
  return [document, ...enteredRoots]
}

/** Finds the shadow roots that no walk has entered, for a search that makes no walk. */
export function enterAllRoots(root: Document | ShadowRoot = document): void {
  for (const element of root.querySelectorAll('*')) {
    const shadow = shadowOf(element)
    if (shadow) {
      enter(shadow)
      enterAllRoots(shadow)
    } else noteLikelyHost(element, tagOf(element))
  }
}

const PLAIN_HOSTS = new Set(['div', 'span', 'section', 'p', 'article', 'aside'])

export function addClosedRoots(...roots: ShadowRoot[]): void {
  for (const root of roots) closedRoots.set(root.host, root)
}

/** A form's fields shadow its properties: with an `<input name="parentNode">`, `form.parentNode` is that input. */
export function builtIn<Owner extends Node, Key extends keyof Owner>(node: Owner, key: Key): Owner[Key] {
  return node instanceof HTMLFormElement ? Reflect.get<object, Key>(HTMLFormElement.prototype, key, node) : node[key]
}

/** As `builtIn`, by name: a walk reads these for every node, and a lookup by key is slow. */
export function tagOf(element: Element): string {
  return element instanceof HTMLFormElement ? 'form' : element.localName
}

export function forEachChild(element: Element, visit: (child: Node) => void): void {
  const assigned = element.localName === 'slot' ? (element as HTMLSlotElement).assignedNodes() : undefined
  const root = shadowOf(element)
  if (root) enter(root)
  if (assigned?.length) for (const child of assigned) visit(child)
  else for (let child = firstChildOf(root ?? element); child; child = child.nextSibling) visit(child)
}

function firstChildOf(node: Node): Node | null {
  return node instanceof HTMLFormElement ? builtIn(node, 'firstChild') : node.firstChild
}

export function isElement(node: Node): node is Element {
  return node instanceof Element
}

export function parentOf(node: Node): Element | undefined {
  const parent = node instanceof HTMLFormElement ? builtIn(node, 'parentNode') : node.parentNode
  if (!parent) return undefined
  if (!isElement(parent)) return parent instanceof ShadowRoot ? parent.host : undefined
  const slots = shadowOf(parent)?.querySelectorAll('slot')
  return (slots && [...slots].find((slot) => slot.assignedNodes().includes(node))) ?? parent
}

/** The element itself, then each of its ancestors. */
export function* lineage(element: Element | undefined): Generator<Element> {
  for (let node = element; node; node = parentOf(node)) yield node
}

export function closest(element: Element | undefined, test: (element: Element) => boolean): Element | undefined {
  for (let node = element; node; node = parentOf(node)) if (test(node)) return node
  return undefined
}

export function holds(outer: Element, inner: Element | undefined): boolean {
  return closest(inner, (node) => node === outer) !== undefined
}

export function isPageRoot(element: Element): boolean {
  return element === document.body || element === document.documentElement
}

export function elementAt(x: number, y: number): Element | undefined {
  return descend(document.elementFromPoint(x, y), (root) => root.elementFromPoint(x, y))
}

export function focusedElement(): Element | undefined {
  return descend(document.activeElement, (root) => root.activeElement)
}

function descend(start: Element | null, next: (root: ShadowRoot) => Element | null): Element | undefined {
  let element = start ?? undefined
  while (element) {
    const root = shadowOf(element)
    const inner = root && next(root)
    if (!inner || inner.getRootNode() !== root) break
    element = inner
  }
  return element
}

export function rootOf(element: Element): Document | ShadowRoot {
  return element.getRootNode() as Document | ShadowRoot
}

export const FRAMES = 'iframe, frame, object, embed'

export function isFrame(element: Element): boolean {
  const tag = element.localName
  if (tag === 'object') return (element as HTMLObjectElement).contentWindow !== null
  return tag === 'iframe' || tag === 'frame' || (tag === 'embed' && element.getAttribute('type') === 'text/html')
}
