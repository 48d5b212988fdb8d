import { unlessAborted, withDeadline } from '../../cdp/deadline.ts'
import { BrowserError } from '../../cdp/errors.ts'
import type { Tab } from '../../cdp/tab.ts'

const TURN_MS = 70_000
const tails = new WeakMap<Tab, Promise<unknown>>()

/** Runs `work` once the steps before it in this tab have ended. Other tabs do not wait. */
export async function inTurn<T>(tab: Tab, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  const earlier = tails.get(tab) ?? Promise.resolve()
  const { promise: ended, resolve: end } = Promise.withResolvers<void>()
  tails.set(
    tab,
    earlier.then(() => ended),
  )
  const busy = (): Error =>
    new BrowserError('page-unresponsive', `another conversation is keeping ${tab.id} busy`, 'Use open_tab.')
  try {
    await withDeadline(unlessAborted(earlier, signal), TURN_MS, busy)
    return await work()
  } finally {
    end()
  }
}
