/** Preferences that only the running browser can set or tell. It is asked from a background tab of its settings page. */
import { setTimeout as sleep } from 'node:timers/promises'
import type { Chrome } from './chrome.ts'
import { orGiveUp } from './deadline.ts'
import { ignoreGone } from './errors.ts'

/** The value of `session.restore_on_startup` that means "continue where you left off". */
export const RESTORE_LAST_SESSION = 1

/** A small file of the settings page, whose origin may use preferences. In a hidden target it crashes Chrome. */
const SETTINGS_URL = 'chrome://settings/strings.m.js'
const ANSWER_MS = 4000
const CLOSE_MS = 1000
const POLL_MS = 20

/** False if the browser did not. */
export async function turnOnSessionRestore(chrome: Chrome): Promise<boolean> {
  return (await askSettings(chrome, `setPref('session.restore_on_startup', ${RESTORE_LAST_SESSION})`)) === true
}

/** Where the browser itself saves downloads: by policy, by the person's choice, or in the system's folder for them. */
export async function downloadFolderOf(chrome: Chrome): Promise<string | undefined> {
  const folder = await askSettings(chrome, `getPref('download.default_directory').then((pref) => pref.value)`)
  return typeof folder === 'string' && folder !== '' ? folder : undefined
}

async function askSettings(chrome: Chrome, call: string): Promise<unknown> {
  // Undefined until the page has arrived, and null if it lacks the API.
  const expression = `location.protocol === 'about:' ? undefined : globalThis.chrome?.settingsPrivate?.${call} ?? null`
  const session = await chrome.openUsher(SETTINGS_URL)
  const closed = new Promise<void>((resolve) => session.on('detached', resolve))
  const { targetInfo } = await session.send('Target.getTargetInfo')
  const giveUpAt = Date.now() + ANSWER_MS
  let answer: unknown
  while (answer === undefined && Date.now() < giveUpAt && !session.detached) {
    await sleep(POLL_MS)
    const reply = session.send('Runtime.evaluate', { expression, awaitPromise: true }).catch(ignoreGone)
    answer = (await orGiveUp(reply, giveUpAt - Date.now()))?.result.value
  }
  await chrome.send('Target.closeTarget', { targetId: targetInfo.targetId }).catch(ignoreGone)
  await orGiveUp(closed, CLOSE_MS)
  return answer
}
