import { setTimeout as sleep } from 'node:timers/promises'
import type { Chrome } from './chrome.ts'
import { orGiveUp } from './deadline.ts'
import { ignoreGone } from './errors.ts'

/** The value of `session.restore_on_startup` that means "continue where you left off". */
export const RESTORE_LAST_SESSION = 1

/** A small file of the settings page, whose origin may change preferences. In a hidden target it crashes Chrome. */
const SETTINGS_URL = 'chrome://settings/strings.m.js'
/** Gives no boolean until the page has arrived. */
const SET = `location.protocol === 'about:' ? undefined :
  globalThis.chrome?.settingsPrivate?.setPref('session.restore_on_startup', ${RESTORE_LAST_SESSION}) ?? false`
const SET_MS = 4000
const CLOSE_MS = 1000
const POLL_MS = 20

/** Has the browser set the preference itself, from a background tab. False if it did not. */
export async function turnOnSessionRestore(chrome: Chrome): Promise<boolean> {
  const session = await chrome.openUsher(SETTINGS_URL)
  const closed = new Promise<void>((resolve) => session.on('detached', resolve))
  const giveUpAt = Date.now() + SET_MS
  let done: boolean | undefined
  while (done === undefined && Date.now() < giveUpAt && !session.detached) {
    await sleep(POLL_MS)
    const reply = session.send('Runtime.evaluate', { expression: SET, awaitPromise: true }).catch(ignoreGone)
    done = (await orGiveUp(reply, giveUpAt - Date.now()))?.result.value
  }
  await chrome.closeUshers()
  await orGiveUp(closed, CLOSE_MS)
  return done === true
}
