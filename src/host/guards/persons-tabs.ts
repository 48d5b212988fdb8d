import type { Tab } from '../../cdp/tab.ts'

/** Closing a tab gives its page no chance to warn of unsaved work, so the person's own are asked about. */
export class PersonsTabs {
  readonly #lent = new WeakSet<Tab>()

  /** Call before a conversation selects a tab that it did not open. Working in a tab does not make it the model's. */
  borrow(tab: Tab): void {
    if (this.has(tab)) this.#lent.add(tab)
  }

  has(tab: Tab): boolean {
    return (!tab.driven || this.#lent.has(tab)) && tab.url.startsWith('http')
  }
}
