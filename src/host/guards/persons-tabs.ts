/** Closing a tab gives its page no chance to warn of unsaved work, so the person's own are asked about. */
import type { Tab } from '../../cdp/tab.ts'

const lent = new WeakSet<Tab>()

export function isPersonsTab(tab: Tab): boolean {
  return (!tab.driven || lent.has(tab)) && tab.url.startsWith('http')
}

/** A model begins to work in the tab, which does not make it the model's. */
export function drive(tab: Tab): void {
  if (isPersonsTab(tab)) lent.add(tab)
  tab.driven = true
}
