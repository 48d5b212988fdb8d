/** Names what really went wrong when a step fails with the tab or the browser in trouble. */

import { abortError } from '../../cdp/deadline.ts'
import { BrowserError, messageOf } from '../../cdp/errors.ts'
import type { Dialog, Tab } from '../../cdp/tab.ts'
import { clip } from '../../page-driver/clip.ts'
import { unstick } from '../../page-driver/recovery.ts'
import { isReadable } from '../guards/urls.ts'
import type { Workspace } from '../workspace/workspace.ts'
import type { Caller } from './types.ts'

export function dialogText(workspace: Workspace, { type, message, defaultPrompt, url }: Dialog): string {
  if (!isReadable(workspace, url)) return `${type}: (from a page that may not be read)`
  const text = type === 'beforeunload' ? 'Leave this page? Changes may not be saved.' : clip(message, 1000)
  return `${type}: ${text}${defaultPrompt ? ` (default: ${clip(defaultPrompt, 200)})` : ''}`
}

export function dialogPending(workspace: Workspace, tab: Tab, dialog: Dialog): BrowserError {
  return new BrowserError('dialog-pending', `${tab.id} shows a dialog`, 'Answer it with dialog.', {
    pageText: dialogText(workspace, dialog),
  })
}

export function crashed(tab: Tab): BrowserError {
  return new BrowserError(
    'page-crashed',
    `${tab.id} has crashed, or was unloaded to free memory`,
    'Use reload or navigate.',
  )
}

export function codedError(error: unknown, { signal }: Caller): BrowserError {
  if (error instanceof BrowserError) return error
  if (signal.aborted) return abortError(signal)
  // Chrome's and Playwright's messages may quote the page.
  const pageText = clip(messageOf(error).replace(/\n.*/s, ''), 300)
  return new BrowserError('browser-error', 'the browser refused the step', 'Take a snapshot.', {
    pageText,
    cause: error,
  })
}

export async function explain(error: unknown, tab: Tab, caller: Caller): Promise<BrowserError> {
  const coded = codedError(error, caller)
  if (!['page-changed', 'page-unresponsive', 'browser-error', 'ref-stale'].includes(coded.code)) return coded
  // A dying browser drops its tabs a moment before its connection.
  if (coded.code !== 'page-unresponsive') await tab.chrome.send('Browser.getVersion').catch(() => undefined)
  if (tab.chrome.closed)
    return new BrowserError('browser-not-running', 'the browser closed during the step', 'Use navigate to start again.')
  if (tab.closed)
    return new BrowserError('tab-not-found', `${tab.id} closed during the step`, 'Use list_tabs or navigate.')
  if (tab.crashed) return crashed(tab)
  if (coded.code !== 'page-unresponsive') return coded
  // A page and its popup share a thread, so a dialog in one stops both.
  const blocker = tab.chrome
    .tabs()
    .find((other) => other.dialog && (other === tab || other.opener === tab || tab.opener === other))
  if (blocker?.dialog) return dialogPending(caller.workspace, blocker, blocker.dialog)
  const stopped = await unstick(tab)
  if (!stopped) return coded
  return new BrowserError(
    'page-unresponsive',
    `the page did not answer, so ${stopped} was stopped`,
    'Take a snapshot, or reload it.',
  )
}
