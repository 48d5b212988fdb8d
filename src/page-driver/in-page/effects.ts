/** Watches what an action does to this document: which elements change, what scrolls, what shows for a moment. */
import { classWords, shorten, textOf } from './text.ts'
import { isElement, isPageRoot } from './tree.ts'
import { isShown } from './visibility.ts'

const MAX_TOUCHED = 300
const MAX_FLASHES = 20
const WATCH_MS = 60_000
const LOADING_WORDS =
  /^(loading|please wait|saving|submitting|processing|(正在)?(加载|提交|处理|保存)中?|请稍[候后等])\s*(\.{2,}|…|中)?$/i
const LOADING_CLASS = /\b(loading|spinner|spinning|skeleton|preloader)\b/
/** The numbers of a calendar that opened and closed are not. */
const IS_MESSAGE = /\p{L}{2}/u

export interface Effects {
  since: number
  mutations: number
  scrolls: number
  hash: string
  /** Elements that were added or whose text changed, and those of which only an attribute changed. */
  rewritten: Set<Element>
  restyled: Set<Element>
  flashes: Map<Element, string>
  stop(): void
}

let current: Effects | undefined

export function watchEffects(): Effects {
  current?.stop()
  const end = new AbortController()
  const observer = new MutationObserver((records) => note(effects, records))
  const timer = setTimeout(() => effects.stop(), WATCH_MS)
  const effects: Effects = {
    since: performance.now(),
    mutations: 0,
    scrolls: 0,
    hash: location.hash,
    rewritten: new Set(),
    restyled: new Set(),
    flashes: new Map(),
    stop() {
      observer.disconnect()
      end.abort()
      clearTimeout(timer)
      if (current === effects) current = undefined
    },
  }
  observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true })
  addEventListener('scroll', () => effects.scrolls++, { capture: true, passive: true, signal: end.signal })
  current = effects
  return effects
}

export function currentEffects(): Effects | undefined {
  return current
}

function note(effects: Effects, records: MutationRecord[]): void {
  effects.mutations++
  const add = (set: Set<Element>, node: Node): void => {
    const element = isElement(node) ? node : node.parentElement
    if (element && !isPageRoot(element) && set.size < MAX_TOUCHED) set.add(element)
  }
  for (const { type, target, addedNodes } of records) {
    if (type === 'attributes') add(effects.restyled, target)
    else if (type === 'characterData') add(effects.rewritten, target)
    else for (const node of addedNodes) add(effects.rewritten, node)
  }
}

/** What changed outside the view too. A restyled element counts only if it is small, like a message that was hidden. */
export function touchedElements(): Element[] {
  if (!current) return []
  const restyled = [...current.restyled].filter((element) => !element.getElementsByTagName('*')[12])
  return [...current.rewritten, ...restyled].filter((element) => element.isConnected)
}

export function looksLikeLoading(element: Element): boolean {
  if (element.getAttribute('aria-busy') === 'true' || LOADING_CLASS.test(classWords(element))) return true
  return (
    element.childElementCount <= 2 && element.textContent.length < 60 && LOADING_WORDS.test(element.textContent.trim())
  )
}

/** Whether the action has put up a spinner or a "Loading…" that is still there. */
export function showsLoading(elements: Iterable<Element>): boolean {
  for (const element of elements) {
    const inner = element.getElementsByTagName('*')
    const candidates = inner[60] ? [element] : [element, ...inner]
    if (candidates.some((each) => each.isConnected && looksLikeLoading(each) && hasArea(each) && isShown(each)))
      return true
  }
  return false
}

function hasArea(element: Element): boolean {
  return element.getBoundingClientRect().height > 1
}

/** Notes small new messages while the page is still busy, since they may be gone by the time it has settled. */
export function noteFlashes({ rewritten, flashes }: Effects): void {
  for (const element of rewritten) {
    if (flashes.size >= MAX_FLASHES) return
    if (flashes.has(element) || !element.isConnected || element.getElementsByTagName('*')[15]) continue
    if (!isShown(element) || showsLoading([element])) continue
    flashes.set(element, shorten(textOf(element), 200))
  }
}

export function pastFlashes({ flashes }: Effects): string[] {
  const gone = [...flashes].filter(
    ([element, text]) => IS_MESSAGE.test(text) && !(element.isConnected && isShown(element) && textOf(element)),
  )
  return [...new Set(gone.map(([, text]) => text))]
}
