import * as v from 'valibot'
import { BrowserError } from '../../cdp/errors.ts'
import { goTo, goToEntry, historyEntry, reload as reloadPage, reloadResends } from '../../page-driver/acting/going.ts'
import { Fence } from '../guards/fence.ts'
import { checkUrl, STAY_AWAY } from '../guards/urls.ts'
import { checkTabUrl } from '../pipeline/current-tab.ts'
import { definePageTool, type PageCall, type PageTool } from '../pipeline/tool.ts'
import type { StepResult } from '../pipeline/types.ts'
import { url } from './arguments.ts'

const moving = { effect: 'view', leaves: true, acts: true, recorded: true } as const

async function open({ url }: { url: string }, { action, caller, tab }: PageCall): Promise<StepResult> {
  const aborted = await goTo(action, url)
  if (!aborted) return { parts: [`Opened in ${tab.id}.`] }
  const blocked = caller.workspace.part(Fence).drain(tab)
  if (blocked.length === 0) return { parts: [`The address gave no page, so ${tab.id} stays as it was.`] }
  throw new BrowserError('url-blocked', 'it redirects to an address that may not be opened', STAY_AWAY, {
    pageText: blocked.join('\n'),
  })
}

function opener(name: string, description: string, opens: 'if-none' | 'always'): PageTool<{ url: string }> {
  return definePageTool({
    ...moving,
    name,
    description,
    args: v.strictObject({ url }),
    prepare: (args, { workspace }) => ({ url: checkUrl(workspace, args.url) }),
    opens,
    run: open,
  })
}

export const navigate = opener('navigate', 'Open a URL in the current tab and read it. Starts the browser.', 'if-none')
export const openTab = opener('open_tab', 'Open a URL in a new tab, which becomes current.', 'always')

function throughHistory(name: string, step: -1 | 1): PageTool<Record<never, never>> {
  return definePageTool({
    ...moving,
    name,
    description: `Go ${name}.`,
    args: v.strictObject({}),
    async run(_args, { action, driver, caller }) {
      const entry = await historyEntry(driver, step)
      checkTabUrl(caller.workspace, entry)
      await goToEntry(action, entry.id)
      return { parts: [`Went ${name}.`] }
    },
  })
}

export const back = throughHistory('back', -1)
export const forward = throughHistory('forward', 1)

export const reload = definePageTool({
  ...moving,
  name: 'reload',
  description: 'Reload the page.',
  args: v.strictObject({}),
  async run(_args, { action, driver, caller, tab, approve }) {
    checkTabUrl(caller.workspace, tab)
    // Chrome would ask a person this, but asks nobody when it is told to reload.
    const dialog = { type: 'confirm', message: 'Reloading sends the form that led to this page again.' }
    if (await reloadResends(driver)) await approve({ tool: 'dialog', args: { accept: true }, dialog })
    await reloadPage(action)
    return { parts: ['Reloaded.'] }
  },
})
