import * as v from 'valibot'
import { BrowserError } from '../../cdp/errors.ts'
import type { Tab } from '../../cdp/tab.ts'
import { authorize } from '../guards/authorize.ts'
import { isPersonsTab } from '../guards/persons-tabs.ts'
import { Control } from '../panel/control.ts'
import { Conversations } from '../pipeline/conversations.ts'
import { newsOfCurrentPage } from '../pipeline/current-page.ts'
import { checkTabUrl, tabLines } from '../pipeline/current-tab.ts'
import { defineTool } from '../pipeline/tool.ts'
import type { Caller } from '../pipeline/types.ts'
import { tabId } from './arguments.ts'
import { currentPage } from './snapshot.ts'

async function tabNamed(caller: Caller, id: string | undefined): Promise<Tab> {
  const { workspace, sessionId } = caller
  const chrome = await workspace.browser.require()
  const tab = id === undefined ? workspace.part(Conversations).get(sessionId).tab : chrome.tab(id)
  if (!tab) {
    const seen = id === undefined ? 'this conversation has no tab' : `there is no tab ${id}`
    throw new BrowserError('tab-not-found', seen, 'Choose one of these.', { pageText: await tabLines(caller) })
  }
  workspace.part(Control).assertFree(sessionId, tab)
  return tab
}

export const listTabs = defineTool({
  name: 'list_tabs',
  description: 'List the tabs.',
  args: v.strictObject({}),
  run: async (_args, { caller }) => ({ parts: [{ page: await tabLines(caller) }] }),
})

export const selectTab = defineTool({
  name: 'select_tab',
  description: 'Make a tab (t3) current and read it.',
  args: v.strictObject({ tab: tabId }),
  recorded: true,
  async run(args, call) {
    const { workspace, sessionId } = call.caller
    const tab = await tabNamed(call.caller, args.tab)
    checkTabUrl(workspace, tab)
    workspace.part(Conversations).get(sessionId).select(tab)
    return {
      parts: [`${tab.id} is the current tab.`, ...(await currentPage(call))],
      card: { site: URL.parse(tab.url)?.host },
    }
  },
})

export const closeTab = defineTool({
  name: 'close_tab',
  description: 'Close a tab; by default the current one.',
  args: v.strictObject({ tab: v.optional(tabId) }),
  recorded: true,
  async run(args, call) {
    const { caller } = call
    const tab = await tabNamed(caller, args.tab)
    const closesPersonsTab = isPersonsTab(tab)
    await authorize(caller, { tool: 'close_tab', args, effect: 'page', pageUrl: tab.url, closesPersonsTab })
    // They may have taken over while they were being asked.
    caller.workspace.part(Control).assertFree(caller.sessionId, tab)
    await tab.close()
    const conversation = caller.workspace.part(Conversations).get(caller.sessionId)
    if (conversation.tab) return { parts: [`Closed ${tab.id}.`] }
    const back = conversation.previousTab
    if (back) {
      conversation.select(back)
      // Only a popup can have changed the page behind it.
      const changes = tab.opener ? await newsOfCurrentPage(call) : []
      return { parts: [`Closed ${tab.id}. Back in ${back.id}.`, ...changes] }
    }
    return {
      parts: [`Closed ${tab.id}. No tab is current: use select_tab or navigate.`, { page: await tabLines(caller) }],
    }
  },
})

export const close = defineTool({
  name: 'close',
  description: "Close this workspace's browser. Logins are kept.",
  args: v.strictObject({}),
  async run(args, { caller }) {
    const { workspace, sessionId } = caller
    const { state, attached } = await workspace.browser.refresh()
    if (state === 'stopped') return { parts: ['The browser is not running.'] }
    const tabs = (): Tab[] => workspace.browser.chrome?.tabs() ?? []
    const assertFree = (): void => {
      for (const tab of tabs()) workspace.part(Control).assertFree(sessionId, tab)
    }
    assertFree()
    const theirs = attached ? undefined : tabs().find(isPersonsTab)
    const pageUrl = (theirs ?? workspace.part(Conversations).get(sessionId).tab)?.url ?? 'about:blank'
    await authorize(caller, { tool: 'close', args, effect: 'page', pageUrl, closesPersonsTab: theirs !== undefined })
    assertFree()
    await workspace.browser.stop('model')
    return { parts: [attached ? 'Disconnected. The browser is not ours, so it stays open.' : 'Closed the browser.'] }
  },
})
