import { setTimeout as delay } from 'node:timers/promises'
import { afterEach, beforeAll } from 'vitest'
import { serve, sessionOn, startDsh } from '../support/index.js'

// Pages call hit(what) when something reaches them. A frame's hits are collected in the top page.
const PRELUDE = `<script>
  var hits = []
  var hit = (what) => { top === window ? hits.push(what) : top.postMessage({ hit: what }, '*') }
  var $ = (selector) => document.querySelector(selector)
  addEventListener('message', ({ data }) => data.hit && hits.push(data.hit))
</script>`

const routes = {
  '/slow': async (_req, res, { query }) => {
    await delay(Number(query.ms))
    res.end(query.say ?? '')
  },
  '/never': () => {},
}

/** One DSH, browser and site for a test file, with questions off: these tests are about the page, not the guards. */
export function setUpStage() {
  const stage = {
    call: (tool, args) => stage.chat.call(tool, args),
    fail: (tool, args) => stage.chat.fail(tool, args),
    attempt: (tool, args) => stage.chat.attempt(tool, args),
    /** Serves the HTML and gives its URL. */
    page: (html) => stage.site.page(PRELUDE + html),
    /** The same, on another site. */
    crossPage: (html) => stage.site.crossUrl(new URL(stage.page(html)).pathname),
    /** Goes to a page with this HTML, and gives what the model is told. */
    open(html) {
      stage.url = stage.page(html)
      return stage.call('navigate', { url: stage.url })
    },
    /** Evaluates in the opened page, behind the plugin's back. */
    read: async (expression) => (await sessionOn(stage.chat, stage.url)).evaluate(expression),
    hits: () => stage.read('hits'),
  }

  beforeAll(async () => {
    stage.dsh = await startDsh({ settings: { confirm: 'never' } })
    stage.site = await serve({ ...routes })
    stage.workspace = await stage.dsh.workspace()
    stage.chat = await stage.workspace.chat()
  })
  afterEach(async ({ task }) => {
    // A failed test may have left its tab stuck, and a new conversation takes a new tab.
    if (task.result.state === 'fail') stage.chat = await stage.workspace.chat()
  })
  return stage
}

/** `count` pieces of HTML, numbered from 1. */
export const repeat = (count, make) => Array.from({ length: count }, (_, index) => make(index + 1)).join('')
