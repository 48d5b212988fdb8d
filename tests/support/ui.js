import { chromePath, OFFLINE_ARGS } from './chrome.js'
import { onCleanUp, reportProblem } from './cleanup.js'

let launching

async function launchViewer() {
  const { chromium } = await import('playwright-core')
  const browser = await chromium.launch({ executablePath: chromePath(), args: OFFLINE_ARGS })
  onCleanUp(() => {
    launching = undefined
    return browser.close()
  })
  return browser
}

/**
 * DSH's own page, in a Chrome apart from any workspace's: a Playwright page with `send` and `show` added.
 * It opens on `chat` if one is given. An uncaught error in the page fails the test.
 */
export async function openUi(dsh, options = {}) {
  const { chat, locale = 'en', theme = 'light', viewport = { width: 1440, height: 900 }, ...rest } = options
  launching ??= launchViewer()
  const context = await (await launching).newContext({
    locale: { en: 'en-US', zh: 'zh-CN' }[locale] ?? locale,
    colorScheme: theme,
    viewport,
    ...rest,
  })
  const ui = await context.newPage()
  ui.on('pageerror', reportProblem)
  ui.composer = ui.locator('textarea').first()

  /** Loads the page on that conversation. */
  ui.show = async ({ id }) => {
    // The page restores its conversation from storage, which any other document of the origin can write.
    await ui.goto(`${dsh.url}/favicon.svg`)
    await ui.evaluate((sessionId) => localStorage.setItem('dsh.sessions.current', JSON.stringify({ sessionId })), id)
    await ui.goto(dsh.url)
    await ui.locator('[data-slot="conversation.input.left"]').waitFor({ state: 'attached' })
  }

  /** Types into the composer and sends it. */
  ui.send = async (text) => {
    await ui.composer.fill(text)
    await ui.composer.press('Enter')
    // For a bare command the first Enter only completes its name.
    if (/^\/\S+$/.test(text)) await ui.composer.press('Enter')
  }

  await (chat ? ui.show(chat) : ui.goto(dsh.url))
  return ui
}
