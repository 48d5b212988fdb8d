/** Tells whether the markup has changed, so that what follows from markup alone is worked out once. */
import { perRun } from './memo.ts'

type Root = Document | ShadowRoot

const watched = new Set<Root>()
const observer = new MutationObserver(distrustMarkup)
let revision = 0
let address = ''

// A ticked box can show another part of the page through a style rule alone.
addEventListener('change', distrustMarkup, { capture: true, passive: true })

/** Starts a new revision. It ends the watch, so a busy page pays for one record at most. */
export function distrustMarkup(): void {
  revision++
  observer.disconnect()
  watched.clear()
}

/** For each shadow root that is read: a watch on the document does not reach into them. */
export function watchMarkup(root: Root): void {
  if (watched.has(root)) return
  watched.add(root)
  observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true })
}

/** A number that stays the same while the markup and the address do. */
export const markupRevision = perRun(() => {
  if (observer.takeRecords().length > 0 || location.href !== address) distrustMarkup()
  address = location.href
  watchMarkup(document)
  return revision
})

export function perMarkup<T>(make: (root: Root) => T): (root: Root) => T {
  const known = new WeakMap<Root, { revision: number; value: T }>()
  return (root) => {
    const revision = markupRevision()
    const last = known.get(root)
    if (last?.revision === revision) return last.value
    watchMarkup(root)
    const value = make(root)
    known.set(root, { revision, value })
    return value
  }
}
