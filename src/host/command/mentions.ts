/** What the model is told for the tokens that `/browser` and the panel put in a message. */

import { Pointing } from '../panel/pointing.ts'
import { Conversations } from '../pipeline/conversations.ts'
import { tabLine, tabLines } from '../pipeline/current-tab.ts'
import { renderParts } from '../pipeline/output.ts'
import type { Plugin } from '../plugin.ts'
import { ONLY_OUR_TOOLS } from '../prompt.ts'

export function registerBrowserMentions(plugin: Plugin): void {
  plugin.expandMentions('window', async (_name, workspace, sessionId) => {
    const tabs = workspace.browser.chrome ? await tabLines({ workspace, sessionId }) : ''
    const task = `The person wants this done in the workspace's browser. ${ONLY_OUR_TOOLS}`
    return renderParts(workspace, [task, tabs && 'Its tabs:', { page: tabs }])
  })

  plugin.expandMentions('element', (name, workspace, sessionId) => workspace.part(Pointing).explain(name, sessionId))

  plugin.expandMentions('tab', async (id, workspace, sessionId) => {
    await workspace.browser.refresh()
    await workspace.browser.chrome?.refreshTabs()
    const tab = workspace.browser.chrome?.tab(id)
    if (!tab) return undefined
    const isCurrent = workspace.part(Conversations).get(sessionId).tab === tab
    return renderParts(workspace, [
      `The person means this tab of the workspace's browser:`,
      { page: tabLine(workspace, tab, isCurrent) },
      isCurrent ? 'It is open already: start with snapshot or get_text.' : 'Start with select_tab.',
      ONLY_OUR_TOOLS,
    ])
  })
}
