import { beforeAll, beforeEach, expect } from 'vitest'
import { serve, sessionOn, startDsh } from '../support/index.js'

export const ONCE = 'Allow once'
export const WHOLE_SITE = 'Allow on this site for this conversation'
export const NO = 'No'

export const SHOP = `<button id="pay" style="position: fixed; left: 0; top: 0; width: 200px; height: 60px" onclick="act('paid')">Pay now</button>
  <p style="margin-top: 80px"><button onclick="act('more')">Show more</button>`
export const pay = { name: 'Pay now' }

// A page calls act(what) to tell the server, and waits for the reply, so the record is complete when a tool returns.
const PRELUDE = `<script>
  function act(what) { const request = new XMLHttpRequest(); request.open('POST', '/act', false); request.send(what) }
</script>`

/** One DSH, browser, workspace and site for a test file, and a new conversation for each test. */
export function setUpStage(settings) {
  const stage = {
    /** Serves the HTML and gives its URL. */
    page: (html) => stage.site.page(PRELUDE + html),
    /** The same page under a host name that leads to the test's server. */
    on: (host, url) => url.replace('127.0.0.1', host),
    /** Goes to a page with this HTML, and gives what the model is told. */
    open(html, chat = stage.chat) {
      stage.url = stage.page(html)
      return chat.call('navigate', { url: stage.url })
    },
    /** Evaluates in the opened page, behind the plugin's back. */
    inPage: async (expression) => (await sessionOn(stage.chat, stage.url)).evaluate(expression),
    setLanguage: (preference) => stage.dsh.rpc('settings.update', { ns: 'locale', patch: { preference } }),
    /** Nothing happens after a no, and `done` happens once after a yes. */
    async expectGuarded(tool, args, done) {
      const { chat } = stage
      chat.onQuestion(NO)
      expect(await chat.fail(tool, args)).toMatch(/^denied:/)
      expect(stage.acts()).toEqual([])
      chat.onQuestion(ONCE)
      await chat.call(tool, args)
      expect(stage.acts()).toEqual([done])
      expect(chat.questions).toHaveLength(2)
    },
    /** What pages have done during this test. */
    acts: () => stage.site.requests.filter(({ path }) => path === '/act').map(({ body }) => body),
  }

  beforeAll(async () => {
    stage.dsh = await startDsh({ settings })
    await stage.setLanguage('en')
    stage.site = await serve({ '/act': 'done' })
    stage.workspace = await stage.dsh.workspace()
  })
  beforeEach(async () => {
    stage.site.requests.length = 0
    stage.chat = await stage.workspace.chat()
  })
  return stage
}
