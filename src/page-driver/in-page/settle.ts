/** Waits until the work that an action started in this document is done. */
import { skipAnimations } from './animations.ts'
import { currentEffects, type Effects, noteFlashes, pastFlashes, showsLoading, watchEffects } from './effects.ts'
import type { SettleReport, SettleRequest, TrackerReport } from './messages.ts'
import { acceptPlaces } from './registry.ts'
import { CONTROLS } from './roles.ts'

const POLL_MS = 6
/** A longer timer is a time-out or a toast's lifetime, unless the page says that it is loading. */
const TIMER_MS = 1000
const LOADING_TIMER_MS = 3000
/** A page that has just loaded and has content owes nothing to its slower timers. */
const LOADED_TIMER_MS = 30
const LOADED_REQUEST_MS = 2500
const LOADED_SKIPS = 3
const BLANK_MS = 1500
const UNEXPLAINED_LOADING_MS = 1000
const LOOP_MS = 800
const LOOP_IDLE_MS = 60
const FRAME_MS = 60
const IDLE: TrackerReport = { requests: [], timers: [], hops: 0, loops: 0, judged: [] }

/** The tracker lives in the page's own world, and an event is the only way to it that leaves no global behind. */
function askTracker(token: string, command: 'report' | 'widen'): TrackerReport {
  let report = IDLE
  const hear = (event: Event): void => {
    report = (event as CustomEvent<TrackerReport>).detail
  }
  addEventListener(`${token}:reply`, hear)
  dispatchEvent(new CustomEvent(token, { detail: command }))
  removeEventListener(`${token}:reply`, hear)
  return report
}

export function beginAction(): void {
  watchEffects()
}

export function endAction(actedOn: boolean): void {
  if (actedOn) acceptPlaces()
  currentEffects()?.stop()
}

function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms))
}

/** Resolves after the next frame's callbacks. A frame that is off screen gets none, so there is a bound. */
export function nextFrame(): Promise<void> {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve))
    setTimeout(resolve, FRAME_MS)
  })
}

export function parsed(boundMs: number): Promise<void> {
  return new Promise((resolve) => {
    if (document.readyState !== 'loading') resolve()
    document.addEventListener('DOMContentLoaded', () => resolve(), { once: true })
    setTimeout(resolve, boundMs)
  })
}

export async function settle({ token, boundMs, fresh, wide, typed }: SettleRequest): Promise<SettleReport> {
  const start = performance.now()
  if (fresh) await parsed(boundMs)
  const effects = currentEffects() ?? watchEffects()
  if (wide) askTracker(token, 'widen')
  const judge = new Judge(effects, fresh)
  let report = askTracker(token, 'report')
  let busy = judge.busy(report)
  // Observers and transitions start with a frame, so calm counts only if it lasts through one, or if there
  // is nothing for them to notice.
  const untouched = typed && effects.mutations === 0
  for (let calm = untouched; performance.now() - start < boundMs && (busy || !calm);) {
    calm = !busy
    if (busy && !fresh) noteFlashes(effects)
    await (busy ? pause(POLL_MS) : nextFrame())
    report = askTracker(token, 'report')
    busy = judge.busy(report)
  }
  return {
    busy: busy ?? judge.givenUp,
    judged: report.judged,
    flashes: pastFlashes(effects),
    scrolled: effects.scrolls > 0,
    unfinished: fresh && judge.unfinished(),
  }
}

/** Decides, moment by moment, whether what is pending is worth waiting for. */
class Judge {
  /** What it stopped waiting for, though the page was still at it. */
  givenUp: string | undefined
  readonly #effects: Effects
  readonly #fresh: boolean
  readonly #start = performance.now()
  #skips = 0
  #lastWork = this.#start
  #lastMutation = { count: 0, at: this.#start }
  #lastScroll = { count: 0, at: this.#start }

  constructor(effects: Effects, fresh: boolean) {
    this.#effects = effects
    this.#fresh = fresh
  }

  busy(report: TrackerReport): string | undefined {
    const now = performance.now()
    const { mutations, scrolls } = this.#effects
    if (mutations !== this.#lastMutation.count) this.#lastMutation = { count: mutations, at: now }
    if (scrolls !== this.#lastScroll.count) this.#lastScroll = { count: scrolls, at: now }
    this.givenUp = undefined
    if (document.readyState === 'loading') return 'the page is still loading'
    const work = this.#fresh ? this.#afterLoad(report, now) : this.#afterInput(report, now)
    if (work) this.#lastWork = now
    if (work || this.#fresh || !this.#loading()) return work
    this.givenUp = 'it shows that it is loading'
    return now - this.#lastWork < UNEXPLAINED_LOADING_MS ? this.givenUp : undefined
  }

  #afterInput({ requests, timers, hops, loops }: TrackerReport, now: number): string | undefined {
    const skipped = skipAnimations(this.#effects.since)
    if (requests[0]) return requests[0]
    if (hops > 0 || this.#awaitsTimer(timers, TIMER_MS)) return 'a script is still at work'
    // A loop is followed while it changes the page, and for a while before its first change.
    const idleMs = this.#effects.mutations === 0 ? LOOP_MS / 2 : LOOP_IDLE_MS
    if (loops > 0 && now - this.#start < LOOP_MS && now - this.#lastMutation.at < idleMs) return 'it is animating'
    return this.#scrolling(now) || skipped ? 'it is animating' : undefined
  }

  #afterLoad({ requests, timers, hops }: TrackerReport, now: number): string | undefined {
    if (requests[0] && (now - this.#start < LOADED_REQUEST_MS || this.unfinished())) return requests[0]
    this.givenUp = requests[0]
    const awaited = timers.some((delay) => delay <= LOADED_TIMER_MS || (delay <= LOADING_TIMER_MS && this.unfinished()))
    if (now - this.#start < BLANK_MS && isBlank()) return 'the page is still blank'
    // A page fades its content in and its cover out. One that goes on animating is not followed.
    if (this.#skips < LOADED_SKIPS && skipAnimations(0)) {
      this.#skips++
      return 'it is animating'
    }

    return hops > 0 || awaited ? 'a script is still at work' : undefined
  }

  #awaitsTimer(timers: number[], horizon: number): boolean {
    return (
      timers.some((delay) => delay <= horizon) || (timers.some((delay) => delay <= LOADING_TIMER_MS) && this.#loading())
    )
  }

  #loading(): boolean {
    return showsLoading([...this.#effects.rewritten, ...this.#effects.restyled])
  }

  unfinished(): boolean {
    const { body } = document
    if (!body) return false
    const small = !body.getElementsByTagName('*')[150]
    if (small) return isShell(body) || showsLoading(body.children)
    return showsLoading(body.querySelectorAll('[aria-busy=true], [class*=loading], [class*=loader], [class*=skeleton]'))
  }

  /** A smooth scroll reports itself on every frame, after a slow start. */
  #scrolling(now: number): boolean {
    const { scrolls, hash } = this.#effects
    const smooth = location.hash !== hash && getComputedStyle(document.documentElement).scrollBehavior === 'smooth'
    return (smooth || scrolls > 1) && now - this.#lastScroll.at < 50 && now - this.#start < 1500
  }
}

/** So little that more must be coming. A sign-in form is little too, but whole. */
function isShell(body: HTMLElement): boolean {
  if (body.querySelector('input[type=password]')?.checkVisibility()) return false
  return body.innerText.length < 300 && body.querySelectorAll(CONTROLS).length < 8
}

/** An app may be starting in ways that cannot be followed. A page with no script will never show more. */
function isBlank(): boolean {
  const { body, scripts } = document
  if (!body || scripts.length === 0 || body.getElementsByTagName('*')[50] || body.innerText.trim() !== '') return false
  return ![...body.querySelectorAll('*')].some((element) => element.getBoundingClientRect().height > 1)
}
