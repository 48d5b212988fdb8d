/** Waits for what an action caused: its navigation, then the page's own account of it, then requests it could not see. */
import { abortError, orGiveUp, withDeadline } from '../../cdp/deadline.ts'
import { BrowserError, ignoreGone } from '../../cdp/errors.ts'
import type { PageDriver } from '../driver.ts'
import { ANSWER_MS, DocumentGone, type Frame, unresponsive } from '../frame.ts'
import type { SettleReport } from '../in-page/messages.ts'
import type { OpenRequest } from '../page-log.ts'

const SETTLE_MS = 5000
const RESPONSE_MS = 13_000
/** Once a new page has content, its adverts and analytics are not waited for long. */
const STRAGGLER_MS = 800
const MAX_DOCUMENTS = 8

export interface SettleOptions {
  token: string
  signal: AbortSignal
  /** The frames that were acted in. */
  frames: Frame[]
  /** The state of the navigation and of the log when the action began. */
  commits: number
  logNumber: number
  /** Treat the document as just loaded, with all of its work as ours. */
  fresh?: boolean
  wide?: boolean
  typed?: boolean
}

export interface Settled {
  busy?: string
  flashes: string[]
  scrolled: boolean
}

export async function settle(driver: PageDriver, options: SettleOptions): Promise<Settled> {
  const { navigation, log } = driver
  const settled: Settled = { flashes: [], scrolled: false }
  let { commits, wide = false } = options
  let deadline = performance.now() + SETTLE_MS
  for (let round = 0; ; round++) {
    await arrival(driver, options.signal)
    if (navigation.commits !== commits && navigation.commits - options.commits <= MAX_DOCUMENTS)
      deadline = performance.now() + SETTLE_MS
    commits = navigation.commits
    const fresh = options.fresh === true || commits !== options.commits
    const boundMs = deadline - performance.now()
    if (boundMs <= 0 && round > 0) return { ...settled, busy: settled.busy ?? 'it keeps loading' }
    const reports = await navigation.unlessLeaving(settleFrames(driver, options, { boundMs, fresh, wide }))
    if (!reports || navigation.pending || navigation.commits !== commits) continue
    settled.busy = reports.find((report) => report.busy)?.busy
    settled.flashes.push(...reports.flatMap((report) => report.flashes))
    settled.scrolled ||= reports.some((report) => report.scrolled)
    // What a script does once it has loaded cannot be traced, so the tracker's "unrelated" no longer counts.
    const untraceable = !fresh && !wide && log.latestScript > options.logNumber
    const judged = new Set(untraceable ? [] : reports.flatMap((report) => report.judged))
    const unseen = log.openSince(options.logNumber).filter((request) => !judged.has(request.url))
    if (unseen.length === 0 && !untraceable) return settled
    if (fresh && !reports.some((report) => report.unfinished))
      deadline = Math.min(deadline, performance.now() + STRAGGLER_MS)
    const late = await navigation.unlessLeaving(firstUnfinished(unseen, deadline - performance.now()))
    if (late) return { ...settled, busy: settled.busy ?? late.label }
    wide = true
  }
}

async function firstUnfinished(requests: OpenRequest[], ms: number): Promise<OpenRequest | undefined> {
  const open = new Set(requests)
  await orGiveUp(Promise.all(requests.map((request) => request.done.then(() => open.delete(request)))), ms)
  return [...open][0]
}

/** Waits until no navigation is pending. One that gets no response is stopped, which frees the tab. */
export async function arrival({ navigation, tab }: PageDriver, signal: AbortSignal): Promise<void> {
  const deadline = performance.now() + RESPONSE_MS
  while (navigation.pending && !signal.aborted) {
    if (performance.now() >= deadline) {
      await orGiveUp(tab.session.send('Page.stopLoading').catch(ignoreGone), 1000)
      const seen = `the server did not respond within ${RESPONSE_MS / 1000} s, so loading was stopped`
      throw new BrowserError('page-unresponsive', seen, 'It may have received the request: check before repeating it.')
    }
    await navigation.next(Math.min(deadline - performance.now(), 1000))
  }
  if (signal.aborted) throw abortError(signal)
}

/** `undefined` if the top document went away meanwhile. */
async function settleFrames(
  driver: PageDriver,
  { token, frames, typed }: SettleOptions,
  request: { boundMs: number; fresh: boolean; wide: boolean },
): Promise<SettleReport[] | undefined> {
  const settleIn = (frame: Frame, fresh: boolean): Promise<SettleReport> =>
    withDeadline(
      frame.callUnbounded('settle', { ...request, token, fresh, typed }),
      Math.max(ANSWER_MS, request.boundMs),
      unresponsive,
    )
  // A frame that the action sent to another page is followed there; one that it removed has nothing to wait for.
  const settleChild = (frame: Frame): Promise<SettleReport | undefined> =>
    settleIn(frame, false).catch(async (error) => {
      if (!(error instanceof DocumentGone)) throw error
      const next = await frame.parent?.frame.child(frame.parent.id).catch(ignoreGone)
      return next && settleIn(next, true).catch(ignoreGone)
    })
  try {
    const top = await driver.top()
    const children = frames.filter((frame) => frame.parent && !frame.parent.frame.retired)
    const reports = await Promise.all([settleIn(top, request.fresh), ...children.map(settleChild)])
    return reports.filter((report) => report !== undefined)
  } catch (error) {
    if (error instanceof DocumentGone) return undefined
    throw error
  }
}
