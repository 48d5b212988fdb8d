import { ok } from 'node:assert/strict'
import { execFile } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { launchChromium, sendCommands } from '../chromium.mjs'
import { expectShown, sample, summarise, tokensOf } from '../sample.mjs'
import { atLeast, atMost, OURS, ratioOf } from '../verdicts.mjs'

const BARE = 'Bare Chromium'
export const startRoutes = { '/hello': '<!doctype html><title>Hello</title><button>Begin</button>' }

async function inFreshProcess(...args) {
  const script = fileURLToPath(new URL('../cold-start.mjs', import.meta.url))
  return JSON.parse((await promisify(execFile)(process.execPath, [script, ...args])).stdout)
}

async function startBare(url) {
  const start = performance.now()
  const chromium = await launchChromium()
  const tab = await (await fetch(`http://127.0.0.1:${chromium.port}/json/new`, { method: 'PUT' })).json()
  const expression = `new Promise((read) => document.readyState === 'complete' ? read() : addEventListener('load', read))
    .then(() => document.body.innerText)`
  const [, { result }] = await sendCommands(tab.webSocketDebuggerUrl, [
    ['Page.navigate', { url }],
    ['Runtime.evaluate', { expression, awaitPromise: true }],
  ])
  const ms = performance.now() - start
  await chromium.close()
  return { ms, text: result.value }
}

export const definitions = {
  title: 'Tool definitions',
  note: "Ours include the prompt section. agent-browser's are its skill file and core guide.",
  figures: ['tokens'],
  async measure({ contenders }) {
    const cells = {}
    for (const contender of contenders) {
      cells[contender.name] = summarise([{ tokens: tokensOf(await contender.definitions()) }])
    }
    return [{ label: 'default tools', cells, verdicts: [atLeast(ratioOf(cells, 'tokens'), 2, 'fewer tokens')] }]
  },
}

export const load = {
  title: 'Loading the plugin',
  note: 'Importing and applying it in a new process; then the timers, watchers, sockets and processes that it starts.',
  figures: ['ms'],
  async measure({ runs }) {
    const cells = await sample([{ name: OURS }], runs(7), {
      run: () => inFreshProcess('load'),
      check({ ms, tools }) {
        ok(tools > 0)
        return { ms }
      },
    })
    const { running } = await inFreshProcess('idle')
    return [{ label: 'load', cells, verdicts: [atMost(cells[OURS].ms, 50, 'ms'), atMost(running, 0, 'left running')] }]
  },
}

export const start = {
  title: 'Start, to the first snapshot',
  note: 'A new process and a new profile. Bare Chromium opens a tab, loads the same page and gives its text.',
  figures: ['ms'],
  async measure({ corpus, runs }) {
    const url = corpus.url('/hello')
    const starters = [
      { name: OURS, start: () => inFreshProcess('start', url) },
      { name: BARE, start: () => startBare(url) },
    ]
    const cells = await sample(starters, runs(5), {
      run: (starter) => starter.start(),
      check({ ms, text }) {
        expectShown(text, 'Begin')
        return { ms }
      },
    })
    return [{ label: 'cold start', cells, verdicts: [atMost(cells[OURS].ms - cells[BARE].ms, 400, 'ms more')] }]
  },
}
