// Every route and every message of the panel, in the real DSH. Each is timed until its outcome has been seen.
import { ok } from 'node:assert/strict'
import { globSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { focusFrames, openStream } from '../../tests/panel/support.js'
import { serve, startDisplay, startDsh } from '../../tests/support/index.js'
import { minimise, pagesOf } from '../chromium.mjs'
import { summarise } from '../sample.mjs'

const OUTCOME_MS = 5000
const ROW = 50
const PAGE = `<style>body { margin: 0; height: 400vh } body > * { display: block; height: ${ROW}px; width: 200px; margin: 0 }</style>
<button onclick="hit('pressed')">Press</button><input oninput="hit('typed ' + value)" onkeydown="hit(event.key)">
<select onchange="hit('chose ' + value)"><option>a<option>b</select><input type="file" onchange="hit('got ' + files[0].name)">
<button onclick="hit('answered ' + confirm('Sure?'))">Ask</button>
<script>const hit = (what) => fetch('/hit?what=' + what); onscroll = () => hit('scrolled')</script>`

async function until(isDone) {
  for (const deadline = performance.now() + OUTCOME_MS; !(await isDone()); await sleep(1)) {
    ok(performance.now() < deadline, 'Its outcome was not seen')
  }
}

/** `time(label, act, isDone)` notes how long `act` takes to make `isDone` hold of its result. */
async function tourOfPanel({ dsh, chat, site, stream, route, time }) {
  const { state } = stream
  const send = (type, more) => stream.send({ type, tab: state.shown, ...more })
  const hit = (what) => () => site.requests.some(({ query }) => query.what === what)
  const told = (type) => () => stream.messages.some((message) => message.type === type)
  const shownTab = () => state.tabs.find(({ id }) => id === state.shown)
  const at = (path) => () => shownTab()?.url === site.url(path) && !state.page?.loading
  const place = (row) => ({ x: 30, y: ROW * row + 12 })
  const click = (row) => {
    const mouse = { ...place(row), button: 'left', count: 1, modifiers: 0 }
    send('mouse', { ...mouse, action: 'down', buttons: 1 })
    send('mouse', { ...mouse, action: 'up', buttons: 0 })
  }
  const first = state.shown
  const drawn = () => focusFrames(stream).some(({ tab }) => tab === state.shown)

  await time(
    'new tab',
    () => stream.send({ type: 'new-tab' }),
    () => state.shown !== first,
  )
  const own = state.shown
  await time('watch, to the first frame', () => stream.watch(), drawn)
  await time('navigate', () => send('navigate', { url: site.url('/other') }), at('/other'))
  send('navigate', { url: site.url('/page') })
  await until(at('/page'))
  await time('back', () => send('history', { action: 'back' }), at('/other'))
  await time('forward', () => send('history', { action: 'forward' }), at('/page'))
  await time(
    'show another tab, to its frame',
    () => send('show', { tab: first }),
    () => state.shown === first && drawn(),
  )
  send('show', { tab: own })
  await until(() => state.shown === own)
  await time(
    'take over',
    () => stream.send({ type: 'take-over' }),
    () => state.takeover,
  )
  await time('click', () => click(0), hit('pressed'))
  click(1)
  await time('type text', () => send('text', { text: '茶' }), hit('typed 茶'))
  await time('paste', () => send('paste', { text: '叶' }), hit('typed 茶叶'))
  const key = { action: 'down', key: 'Home', code: 'Home', keyCode: 36, modifiers: 8 }
  await time('press a key', () => send('key', key), hit('Home'))
  await time('copy', () => send('copy', { cut: false }), told('copied'))
  await time(
    'open a list',
    () => click(2),
    () => state.picker,
  )
  await time('choose from it', () => send('choose', { value: '1' }), hit('chose b'))
  await time(
    'open a file field',
    () => click(3),
    () => state.picker?.kind === 'files',
  )
  const upload = { method: 'POST', headers: { origin: dsh.url }, body: Buffer.alloc(2 ** 20) }
  const { id } = await time(
    'POST /files, 1 MB',
    async () => (await fetch(`${dsh.routeUrl(chat, '/files')}&name=a.bin`, upload)).json(),
    (file) => file.id,
  )
  await time('choose the file', () => send('choose-files', { files: [id] }), hit('got a.bin'))
  await time(
    'open a dialog',
    () => click(4),
    () => shownTab().dialog,
  )
  await time('answer it', () => send('dialog', { accept: true }), hit('answered true'))
  await time('pick an element', () => send('point', { ...place(0), pick: true }), told('pointed'))
  await time(
    'hand back',
    () => stream.send({ type: 'hand-back' }),
    () => !state.takeover,
  )

  const skills = () => route('GET /skills')
  const name = 'press'
  await time(
    'POST /skills/record',
    () => route('POST /skills/record'),
    async () => (await skills()).recording,
  )
  await time('click while recording', () => click(0), hit('pressed'))
  await time(
    'POST /skills/record/stop',
    () => route('POST /skills/record/stop'),
    async () => (await skills()).recording.stopped,
  )
  const taught = { name, description: 'Press', params: {}, without: [] }
  await time(
    'POST /skills/record/save',
    () => route('POST /skills/record/save', taught),
    async () => (await skills()).skills[0],
  )
  await time(
    'GET /skills/file',
    () => route(`GET /skills/file?name=${name}`),
    ({ text }) => text.includes('Press'),
  )
  const { version } = (await skills()).skills[0]
  const waiver = { name, version, waived: true }
  await time(
    'POST /skills/waive',
    () => route('POST /skills/waive', waiver),
    async () => (await skills()).skills[0].waived,
  )
  await time('POST /skills/run, to its click', () => route('POST /skills/run', { name }), hit('pressed'))
  await until(async () => !(await skills()).run.running)
  await time(
    'POST /skills/delete',
    () => route('POST /skills/delete', { name }),
    async () => !(await skills()).skills[0],
  )

  await time('wheel', () => send('wheel', { ...place(0), deltaX: 0, deltaY: 200, modifiers: 0 }), hit('scrolled'))
  const others = state.tabs.filter((tab) => tab.id !== first)
  for (const tab of others.slice(1)) send('close-tab', { tab: tab.id })
  await time(
    'close a tab',
    () => send('close-tab', { tab: others[0].id }),
    () => state.tabs.length === 1,
  )
  stream.send({ type: 'unwatch' })
}

async function tourOfRoutes({ dsh, route, time }, round) {
  const hasProfile = () => globSync('workspace-browser/*/chrome-profile', { cwd: dsh.home }).length > 0
  ok(hasProfile())

  const panelSkillHeight = 100 + round
  const isSet = (settings) => settings.panelSkillHeight === panelSkillHeight
  await time('POST /settings', () => route('POST /settings', { panelSkillHeight }), isSet)
  await time('GET /settings', () => route('GET /settings'), isSet)
  await time(
    'GET /status',
    () => route('GET /status'),
    ({ state }) => state === 'running',
  )
  await time(
    'POST /stop',
    () => route('POST /stop'),
    ({ state }) => state === 'stopped',
  )
  await time(
    'POST /data/delete',
    () => route('POST /data/delete'),
    () => !hasProfile(),
  )
}

async function attemptsIn({ headless, arrange }, site, rounds) {
  const dsh = await startDsh({ env: (await startDisplay()).env, settings: { headless } })
  const chat = await (await dsh.workspace()).chat()
  const stream = await openStream(chat)
  const route = (line, body) => dsh.route(chat, line, body)
  const attempts = {}
  async function time(label, act, isDone) {
    await sleep(100)
    for (const seen of [site.requests, stream.messages, stream.frames]) seen.length = 0
    const start = performance.now()
    const result = await act()
    await until(() => isDone(result)).catch((cause) => Promise.reject(new Error(label, { cause })))
    attempts[label] = [...(attempts[label] ?? []), { ms: performance.now() - start }]
    return result
  }
  for (let round = 0; round < rounds; round++) {
    await arrange(
      await time(
        'POST /launch, new profile',
        () => route('POST /launch'),
        () => stream.state.shown,
      ),
    )
    await tourOfPanel({ dsh, chat, site, stream, route, time })
    await tourOfRoutes({ dsh, route, time }, round)
  }
  await dsh.stop()
  return attempts
}

const WINDOWS = {
  Headless: { headless: 'always', arrange() {} },
  Headful: { headless: 'never', arrange() {} },
  Minimised: { headless: 'never', arrange: async ({ port }) => minimise((await pagesOf(port))[0]) },
}

export const person = {
  title: "The person's routes and panel actions",
  note: 'Under the real `dsh web`, from the request or stream message until the page, the server or the stream shows its outcome.',
  figures: ['ms'],
  async measure({ runs }) {
    const site = await serve({ '/page': PAGE, '/other': '<h1>Other</h1>', '/hit': '' })
    const rows = new Map()
    for (const [name, window] of Object.entries(WINDOWS)) {
      for (const [label, attempts] of Object.entries(await attemptsIn(window, site, runs(3)))) {
        rows.set(label, { ...rows.get(label), [name]: summarise(attempts) })
      }
    }
    return [...rows].map(([label, cells]) => ({ label, cells }))
  },
}
