/** Which tab a step runs in. When that is in doubt the step is refused: the same name on another page is a wrong click. */

import { unlessAborted } from '../../cdp/deadline.ts'
import { BrowserError } from '../../cdp/errors.ts'
import type { Tab } from '../../cdp/tab.ts'
import { clip } from '../../page-driver/clip.ts'
import { checkUrl, isReadable } from '../guards/urls.ts'
import { Control } from '../panel/control.ts'
import type { Workspace } from '../workspace/workspace.ts'
import { type Conversation, Conversations } from './conversations.ts'
import { Drivers } from './drivers.ts'
import type { Caller } from './types.ts'

export interface TabNeeds {
  opens?: 'if-none' | 'always'
  /** A ref names its own tab. */
  ref?: string
  /** It reads, or checks the page by itself, so it may go on in the opener of a popup that has closed. */
  mayFallBack: boolean
}

export async function tabFor(
  caller: Caller,
  { opens, ref, mayFallBack }: TabNeeds,
): Promise<{ tab: Tab; note?: string }> {
  const { workspace, sessionId, signal } = caller
  // Before any tab is opened or chosen, which would take the panel away from a person who is working in it.
  workspace.part(Control).assertFree(sessionId)
  const conversation = workspace.part(Conversations).get(sessionId)
  if (opens) {
    const current = opens === 'if-none' ? conversation.tab : undefined
    if (current) return { tab: current }
    const chrome = await unlessAborted(workspace.browser.start('model'), signal)
    const tab = await chrome.openTab()
    conversation.select(tab)
    return { tab }
  }
  await unlessAborted(workspace.browser.require(), signal)
  const owner = ref === undefined ? undefined : workspace.part(Drivers).tabOfRef(ref)
  if (owner && owner !== conversation.tab && conversation.hasVisited(owner)) {
    conversation.select(owner)
    return { tab: owner, note: `${ref} is in ${owner.id}, which is the current tab now.` }
  }
  if (conversation.tab) return { tab: conversation.tab }
  const { closedTab } = conversation
  const opener = returnToOpener(conversation)
  if (opener && mayFallBack) return { tab: opener, note: `${closedTab?.id} has closed. Back in ${opener.id}.` }
  if (opener)
    throw new BrowserError(
      'tab-not-found',
      `${closedTab?.id} has closed, so ${opener.id} is the current tab`,
      'Take a snapshot.',
    )
  const seen = closedTab ? `${closedTab.id} has closed` : 'this conversation has no tab yet'
  throw new BrowserError('tab-not-found', seen, 'Use select_tab or navigate.', { pageText: await tabLines(caller) })
}

export function returnToOpener(conversation: Conversation): Tab | undefined {
  const opener = conversation.closedTab?.opener
  if (!opener || opener.closed || !conversation.hasVisited(opener)) return undefined
  conversation.select(opener)
  return opener
}

/** Throws if the model may not see what the tab shows. */
export function checkTabUrl(workspace: Workspace, { url }: { url: string }): void {
  // A page opens its own PDFs and pictures under such addresses.
  checkUrl(workspace, url.startsWith('blob:http') ? url.slice('blob:'.length) : url)
}

/** Page text: one line for each tab. */
export async function tabLines({ workspace, sessionId }: Pick<Caller, 'workspace' | 'sessionId'>): Promise<string> {
  const chrome = await workspace.browser.require()
  await chrome.refreshTabs()
  const current = workspace.part(Conversations).get(sessionId).tab
  const lines = chrome.tabs().map((tab) => tabLine(workspace, tab, tab === current))
  return lines.join('\n')
}

export function tabLine(workspace: Workspace, tab: Tab, isCurrent: boolean): string {
  const marks = [isCurrent && 'current', tab.dialog && 'dialog open', tab.crashed && 'crashed'].filter(Boolean)
  const title = tab.title && !tab.url.includes(tab.title) ? `${JSON.stringify(clip(tab.title, 80))} ` : ''
  const page = isReadable(workspace, tab.url) ? title + clip(tab.url, 150) : '(a page that may not be read)'
  return `${tab.id} ${page}${marks.length > 0 ? ` (${marks.join(', ')})` : ''}`
}
