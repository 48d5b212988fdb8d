import type { Chrome } from '../../cdp/chrome.ts'
import { unlessAborted } from '../../cdp/deadline.ts'
import { BrowserError } from '../../cdp/errors.ts'
import type { Tab } from '../../cdp/tab.ts'
import { mentionToken } from '../../protocol/mentions.ts'
import { checkUrl } from '../guards/urls.ts'
import { Control } from '../panel/control.ts'
import { Viewers } from '../panel/viewers.ts'
import { Conversations } from '../pipeline/conversations.ts'
import { runStep } from '../pipeline/run-step.ts'
import type { Caller } from '../pipeline/types.ts'
import type { Invocation } from '../plugin.ts'
import { Runs } from '../skills/running/runs.ts'
import { failingInPersonsLanguage } from './failure.ts'
import { parseCommandLine } from './line.ts'

const NOT_LOADED = ['navigation-failed', 'page-unresponsive', 'page-crashed']

const WORDS = {
  en: {
    running: 'The browser is running.',
    headless: 'The browser is running without a window. Use the panel.',
    opened: (id: string) => `Opened in tab ${id}.`,
    reused: (id: string) => `Already open in tab ${id}.`,
  },
  zh: {
    running: '浏览器已启动。',
    headless: '浏览器已启动（没有窗口），请在面板里操作。',
    opened: (id: string) => `已在标签页 ${id} 打开。`,
    reused: (id: string) => `标签页 ${id} 已经打开了这个网址。`,
  },
} as const

/** `/browser [--new] [url] [prompt]`. Resolves with the line that the person sees. */
export const runBrowserCommand = failingInPersonsLanguage(openBrowser)

async function openBrowser(line: string, { caller, say }: Invocation): Promise<string> {
  const { workspace, sessionId, signal } = caller
  const words = WORDS[workspace.host.language()]
  const { url: typed, newTab, prompt } = await parseCommandLine(line)
  if (newTab && !typed) {
    throw new BrowserError('bad-arguments', '--new needs an address', 'Write /browser --new https://example.com', {
      chinese: '--new 后面需要网址，例如 /browser --new https://example.com',
    })
  }
  const url = typed && checkUrl(workspace, typed)

  const chrome = await unlessAborted(workspace.browser.start('person'), signal)
  workspace.part(Viewers).openPanel(sessionId)
  const sayOfWindow = (text: string): void => say(`${mentionToken('window', 'Chrome')} ${text}`)
  if (!url) {
    if (prompt) sayOfWindow(prompt)
    return chrome.headless ? words.headless : words.running
  }
  workspace.part(Runs).assertIdle(sessionId)
  if (workspace.part(Control).takeoverOf(sessionId)) {
    throw new BrowserError('user-in-control', 'you have taken over the browser', 'Press Hand back first.', {
      chinese: '浏览器正由你接管，请先点“交还”。',
    })
  }
  const open = newTab ? undefined : tabShowing(url, chrome, caller)
  const step = open ? { tool: 'select_tab', args: { tab: open.id } } : { tool: 'open_tab', args: { url } }
  try {
    await runStep(caller, step, { observe: false })
  } catch (error) {
    // As in any browser, the tab stays to be reloaded. The person's words are not lost with the page.
    if (prompt && NOT_LOADED.includes((error as BrowserError).code)) sayOfWindow(`${url} ${prompt}`)
    throw error
  }
  const { id } = open ?? currentTab(caller)
  say(`${mentionToken('tab', id)} ${url} ${prompt}`.trim())
  return open ? words.reused(id) : words.opened(id)
}

function tabShowing(url: string, chrome: Chrome, { workspace, sessionId }: Caller): Tab | undefined {
  const { tab: own } = workspace.part(Conversations).get(sessionId)
  return [own, ...chrome.tabs()].find((tab) => tab?.url === url && !tab.crashed)
}

function currentTab({ workspace, sessionId }: Caller): Tab {
  const { tab } = workspace.part(Conversations).get(sessionId)
  if (!tab) throw new BrowserError('tab-not-found', 'the page closed its tab at once', 'Check the address.')
  return tab
}
