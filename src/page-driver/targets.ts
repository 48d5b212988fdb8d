/** From what the model or a skill names to exactly one element. It never guesses between two. */
import { setTimeout as pause } from 'node:timers/promises'
import { BrowserError, ignoreGone } from '../cdp/errors.ts'
import type { PageDriver } from './driver.ts'
import { PageElement } from './element.ts'
import { DocumentGone, type Frame } from './frame.ts'
import type { Match, Matches } from './in-page/messages.ts'
import type { Place } from './refs.ts'
import { discoverClosedRoots, discoverListeners, isDiscovered } from './seeing/discovery.ts'
import type { Locator, Point, Target } from './types.ts'

/** A replay waits this long for a slow page to show its next control. */
const LOCATOR_MS = 10_000

type Found = Match & { frame: Frame }
type Search = (frame: Frame) => Promise<Matches>

export async function findTarget(
  driver: PageDriver,
  target: Target,
  { fieldsFirst = false, signal }: { fieldsFirst?: boolean; signal?: AbortSignal } = {},
): Promise<PageElement> {
  if ('ref' in target) return byRef(driver, target.ref)
  if ('point' in target) return PageElement.at(driver, await placeAt(await driver.top(), target.point), target.point)
  if ('focused' in target) return PageElement.at(driver, await focusedIn(await driver.top()))
  if ('locator' in target) return PageElement.at(driver, await byLocator(driver, target.locator, signal))
  const found = await searchPage(await driver.top(), (frame) =>
    frame.call('byName', target.name, fieldsFirst, target.twice === true),
  )
  return PageElement.at(driver, theOne(driver, found))
}

/** The check and the facts travel together. The facts count only if the check passes. */
async function byRef(driver: PageDriver, ref: string): Promise<PageElement> {
  const checked = placeOfRef(driver, ref)
  const place = driver.refs.placeOf(ref)
  const element = place && PageElement.at(driver, place)
  element?.catch(ignoreGone)
  await checked
  return element as Promise<PageElement>
}

export async function placeOfRef(driver: PageDriver, ref: string): Promise<Place> {
  const place = driver.refs.placeOf(ref)
  const resolution = await place?.frame.call('resolve', place.id).catch((error) => {
    if (!(error instanceof DocumentGone)) throw error
  })
  if (!place || !resolution) throw new BrowserError('ref-stale', `${ref} is not on this page`, 'Take a snapshot.')
  if (!place.frame.readable) throw blockedFrame()
  if ('id' in resolution) return place
  const { stale, was, now } = resolution
  const pageText = [was && `It was: ${was}`, now && `It is now: ${describe(driver, { ...now, frame: place.frame })}`]
  const seen = stale === 'gone' ? `${ref} has left the page` : `${ref} now means something else`
  throw new BrowserError('ref-stale', seen, 'Nothing was done. Take a snapshot.', {
    pageText: pageText.filter(Boolean).join('\n'),
  })
}

function blockedFrame(): BrowserError {
  return new BrowserError('url-blocked', 'that lies in a frame that may not be read', 'Leave it to the person.')
}

async function placeAt(frame: Frame, { x, y }: Point): Promise<Place> {
  await discoverListeners(frame)
  const hit = await frame.call('atPoint', x, y)
  if (!hit) throw new BrowserError('target-not-found', 'that point is outside the visible page', 'Scroll first.')
  if (!hit.frame) return { frame, id: hit.id }
  const [child, place] = await Promise.all([frame.child(hit.id), frame.call('framePlace', hit.id)])
  if (!child.readable) throw blockedFrame()
  return placeAt(child, { x: (x - place.x) / place.scale, y: (y - place.y) / place.scale })
}

async function focusedIn(frame: Frame): Promise<Place> {
  const focused = await frame.call('focused')
  if (!focused) throw new DocumentGone()
  if (!focused.frame) return { frame, id: focused.id }
  const child = await frame.child(focused.id)
  if (!child.readable) throw blockedFrame()
  return focusedIn(child)
}

async function byLocator(driver: PageDriver, locator: Locator, signal: AbortSignal | undefined): Promise<Place> {
  const deadline = performance.now() + LOCATOR_MS
  for (let wait = 20; ; wait = Math.min(wait * 2, 200)) {
    const search = driver.top().then((top) => searchPage(top, (frame) => frame.call('byLocator', locator)))
    const found = await search.catch((error) => {
      if (!(error instanceof DocumentGone)) throw error
      return { exact: [], near: [] }
    })
    if (found.exact.length > 0 || performance.now() > deadline || signal?.aborted) return theOne(driver, found)
    await pause(wait)
  }
}

async function searchPage(frame: Frame, search: Search): Promise<{ exact: Found[]; near: Found[] }> {
  const first = !isDiscovered(frame)
  if (first) await discoverListeners(frame)
  let [own, news, frames] = await Promise.all([
    search(frame),
    !first && discoverListeners(frame),
    frame.call('shownFrames'),
  ])
  for (let depth = 0; depth < 6 && (news || (own.unprobed && (await discoverClosedRoots(frame)))); depth++) {
    news = false
    ;[own, frames] = await Promise.all([search(frame), frame.call('shownFrames')])
  }
  const searchChild = async ({ id, modal }: (typeof frames)[number]): ReturnType<typeof searchPage> => {
    const child = await frame.child(id)
    const { exact, near } = child.readable ? await searchPage(child, search) : { exact: [], near: [] }
    return { exact: exact.map((match) => ({ ...match, modal: match.modal || modal })), near }
  }
  // A frame that has gone or does not answer holds nothing that could be pressed.
  const inner = await Promise.all(frames.map((each) => searchChild(each).catch(ignoreGone)))
  const all = (key: 'exact' | 'near'): Found[] => [
    ...own[key].map((match) => ({ ...match, frame })),
    ...inner.flatMap((each) => each?.[key] ?? []),
  ]
  return { exact: all('exact'), near: all('near') }
}

function theOne(driver: PageDriver, { exact, near }: { exact: Found[]; near: Found[] }): Place {
  // Behind a modal dialog nothing can be reached, so a namesake there is no rival. Plain text never rivals a control.
  const inModal = exact.filter((match) => match.modal)
  const reachable = inModal.length > 0 ? inModal : exact
  const controls = reachable.filter((match) => !match.line.text.startsWith('text '))
  const [first, ...others] = controls.length > 0 ? controls : reachable
  const list = (matches: Found[]): string =>
    matches
      .slice(0, 8)
      .map((match) => describe(driver, match))
      .join('\n')
  if (first && others.length === 0) return first
  if (first) {
    const pageText = list([first, ...others])
    throw new BrowserError('target-ambiguous', 'several controls match', 'Nothing was done. Use a ref.', { pageText })
  }
  const pageText = near.length > 0 ? `Similar:\n${list(near)}` : undefined
  throw new BrowserError('target-not-found', 'no visible control matches', 'Use a ref from a snapshot.', { pageText })
}

function describe(driver: PageDriver, { line, context, frame }: Found): string {
  return driver.refs.render({ ...line, text: `${line.text}${context ? ` in: ${context}` : ''}`, owner: frame })
}
