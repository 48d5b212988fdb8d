import { setTimeout as pause } from 'node:timers/promises'
import { abortError } from '../../cdp/deadline.ts'
import { BrowserError } from '../../cdp/errors.ts'
import { wordsOf } from '../refs.ts'
import { fold } from '../seeing/find.ts'
import { look } from '../seeing/look.ts'
import { retryIfReplaced } from '../seeing/sight.ts'
import type { Action } from './action.ts'
import { arrival } from './settling.ts'

const POLL_MS = 40

/** Waits until the page shows `text` and no longer shows `gone`. */
export async function waitForText(
  action: Action,
  { text, gone }: { text?: string; gone?: string },
  ms: number,
): Promise<void> {
  const { driver, signal } = action
  const deadline = performance.now() + ms
  for (;;) {
    await arrival(driver, signal)
    const started = performance.now()
    const { lines } = await retryIfReplaced(async () => look(await driver.top(), {}))
    const shown = fold(lines.map(wordsOf).join(''))
    const missing = text !== undefined && !shown.includes(fold(text))
    if (!missing && (gone === undefined || !shown.includes(fold(gone)))) return
    if (performance.now() >= deadline) {
      const seen = `the text ${missing ? 'did not appear' : 'was still there'} within ${ms / 1000} s`
      throw new BrowserError('wait-timeout', seen, 'See what the page shows instead.')
    }
    // Reading a long page again and again must leave it time to work.
    await sleep(Math.max(POLL_MS, (performance.now() - started) * 2), signal)
  }
}

export async function sleep(ms: number, signal: AbortSignal): Promise<void> {
  await pause(ms, undefined, { signal }).catch(() => Promise.reject(abortError(signal)))
}
