import type { Action } from '../acting/action.ts'
import type { PageDriver } from '../driver.ts'
import { DocumentGone } from '../frame.ts'
import type { Part } from '../types.ts'
import { changesBetween, renderChanges } from './changes.ts'
import { FilledFields } from './filled-fields.ts'
import { type Look, look } from './look.ts'
import { COMPARED, headingOf, inView, pageSnapshot, roomIn, type Snapshot } from './snapshot.ts'

/** When less than this share of the page is left as it was, it is shown afresh. */
const UNCHANGED_SHARE = 0.15

/** What one conversation has seen of a tab, so that a result need hold only what is new to it. */
export class Sight {
  readonly filled = new FilledFields()
  readonly #driver: PageDriver
  #baseline: Look | undefined

  /** The last snapshot held the whole page, so scrolling shows nothing new. */
  #sawAll = false
  /** Actions have run since the baseline without being reported. */
  #unreported = false
  /** The document and address that the model last heard of. */
  #shown: { top: Look['top']; url: string } | undefined

  constructor(driver: PageDriver) {
    this.#driver = driver
  }

  async snapshot(maxChars: number): Promise<Snapshot> {
    const snapshot = await retryIfReplaced(() =>
      pageSnapshot(this.#driver, maxChars, this.#sawAll ? undefined : this.#baseline),
    )
    this.#baseline = snapshot.look

    this.#sawAll = snapshot.whole === true
    this.#unreported = false
    this.#shown = snapshot.look && snapshot.url ? { top: snapshot.look.top, url: snapshot.url } : undefined
    return snapshot
  }

  /** A model that searches a new page instead of reading it is told only what its actions change there. */
  async noteSearch(): Promise<void> {
    if (this.#shown?.top !== (await this.#driver.top()) && !this.#unreported) this.#shown = undefined
  }

  async ensureBaseline(scrolled: boolean): Promise<void> {
    const top = await this.#driver.top()
    const current = this.#baseline?.top === top
    const usable = current && (this.#unreported || !(this.#baseline?.view && scrolled))
    // A page that the model has not heard of will be shown whole, so there is nothing to compare.
    const unheardOf = this.#shown !== undefined && this.#shown.top !== top
    this.#unreported = true
    if (usable || unheardOf) return

    this.#baseline = await look(top, { orView: COMPARED })
  }

  /** What an action changed: a snapshot if it is another page now, else the lines that differ. */
  async report(action: Action, maxChars: number): Promise<Part[]> {
    this.filled.forget()
    const changes = await this.#changes(action, maxChars).catch((error) => {
      if (!(error instanceof DocumentGone)) throw error
    })
    if (changes) return changes
    const { parts, empty } = await this.snapshot(maxChars)
    return empty ? ['The page is empty.', ...parts] : parts
  }

  async #changes(action: Action, maxChars: number): Promise<Part[] | undefined> {
    const driver = this.#driver
    const top = await driver.top()
    const [before, shown] = [this.#baseline, this.#shown]
    if (before?.top !== top || (shown?.top !== top && !this.#unreported) || (shown && shown.top !== top))
      return undefined
    const [after, state] = await Promise.all([look(top, { orView: COMPARED, touched: true }), top.call('address')])
    const changes = await changesBetween(before, after)
    // A report that nobody will read must not count as seen.
    action.signal.throwIfAborted()
    const room = roomIn(maxChars)
    const address = state.url === shown?.url || !shown ? [] : [`Now at: ${headingOf(state)}`]
    const flashes = action.settled.flashes.filter((text) => !after.lines.some((line) => line.text.includes(text)))
    const notices = [...address, ...flashes.map((text) => `Shown for a moment: ${text}`)]
    this.#baseline = after
    this.#unreported = false
    this.#shown = { top, url: state.url }
    if (
      action.settled.scrolled &&
      !this.#sawAll &&
      (action.scrolls || address.length > 0 || changes.added.length === 0)
    ) {
      const view = after.view ? after : await look(top, { view: true })
      const { shown: lines, more } = inView(driver, view, room)
      return [{ page: [...notices, 'In view now:', ...lines].join('\n') }, more && `snapshot: ${more}.`]
    }
    const mostlyNew = after.lines.length > 10 && changes.added.length > after.lines.length * (1 - UNCHANGED_SHARE)
    const lines = mostlyNew ? undefined : renderChanges(driver, changes, room)
    if (!lines) return undefined
    action.changedNothing = notices.length + lines.length === 0
    return action.changedNothing ? ['Nothing changed on the page.'] : [{ page: [...notices, ...lines].join('\n') }]
  }
}

/** A page that redirects by itself may replace its document in the middle of a read. */
export async function retryIfReplaced<T>(read: () => Promise<T>, attempts = 3): Promise<T> {
  try {
    return await read()
  } catch (error) {
    if (!(error instanceof DocumentGone) || attempts === 1) throw error
    return retryIfReplaced(read, attempts - 1)
  }
}
