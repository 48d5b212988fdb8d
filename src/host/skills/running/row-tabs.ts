import { setTimeout as sleep } from 'node:timers/promises'
import { abortError } from '../../../cdp/deadline.ts'
import { BrowserError } from '../../../cdp/errors.ts'
import type { Tab } from '../../../cdp/tab.ts'
import { Conversations } from '../../pipeline/conversations.ts'
import { returnToOpener } from '../../pipeline/current-tab.ts'
import type { Caller } from '../../pipeline/types.ts'
import { isAtPage } from '../file/page-pattern.ts'

const PAGE_WAIT_MS = 10_000
const LOOK_EVERY_MS = 20

/** The tabs that one pass through a skill works in. It never picks a tab that the person or an earlier row opened. */
export class RowTabs {
  readonly #caller: Caller
  readonly #older: Set<Tab>
  readonly #used = new Set<Tab>()

  constructor(caller: Caller) {
    this.#caller = caller
    this.#older = new Set(caller.workspace.browser.chrome?.tabs())
  }

  /** A popup that has closed gives way to its opener. */
  get current(): Tab | undefined {
    const conversation = this.#caller.workspace.part(Conversations).get(this.#caller.sessionId)
    return conversation.tab ?? returnToOpener(conversation)
  }

  /** Call after each step. */
  noteCurrent(): void {
    if (this.current) this.#used.add(this.current)
  }

  /** The tab that the row began in, then those that it opened. */
  all(): Tab[] {
    const isOwn = (tab: Tab | undefined): boolean =>
      tab !== undefined && (this.#used.has(tab) || (!this.#older.has(tab) && isOwn(tab.opener)))
    const popups = (this.#caller.workspace.browser.chrome?.tabs() ?? []).filter(isOwn)
    return [...new Set([...this.#used, ...popups])].filter((tab) => !tab.closed)
  }

  isAt(page: string | undefined): boolean {
    return page !== undefined && this.current !== undefined && isAtPage(page, this.current.url)
  }

  async waitForPage(page: string): Promise<void> {
    await this.#caller.workspace.browser.require()
    await this.#until(() => this.isAt(page))
    this.assertAt(page)
  }

  assertAt(page: string | undefined): void {
    if (page === undefined || this.isAt(page)) return
    throw new BrowserError('page-changed', 'the tab is not on the page that this step needs', 'See where it is.', {
      pageText: `needed: ${page}\nfound: ${this.current?.url ?? 'no tab'}`,
    })
  }

  async waitForDialog(): Promise<void> {
    await this.#until(() => this.current?.dialog !== undefined)
  }

  async waitForTab(page: string): Promise<Tab> {
    const matching = (): Tab[] => this.all().filter((tab) => isAtPage(page, tab.url))
    await this.#until(() => matching().length > 0)
    const [tab, ...others] = matching()
    if (tab && others.length === 0) return tab
    const seen = `${tab ? 'more than one' : 'none'} of this run's tabs is on the page that this step needs`
    throw new BrowserError(tab ? 'target-ambiguous' : 'tab-not-found', seen, 'List the tabs.', { pageText: page })
  }

  /** Returns at the deadline too. */
  async #until(holds: () => boolean): Promise<void> {
    const { signal } = this.#caller
    const deadline = performance.now() + PAGE_WAIT_MS
    while (!holds()) {
      if (signal.aborted) throw abortError(signal)
      // A page that shows a dialog goes nowhere.
      if (this.current?.dialog || performance.now() > deadline) return
      await sleep(LOOK_EVERY_MS)
    }
  }
}
