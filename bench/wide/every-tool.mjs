import { equal } from 'node:assert/strict'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { refOf } from '../../tests/support/refs.js'
import { expectShown, sample } from '../sample.mjs'

const page = `<!doctype html><title>Workbench</title><h1>Workbench</h1><p id="log" role="status"></p>
<button onclick="say('Clicked')">Count</button> <button onmouseover="say('Hovered')">Tip</button>
<button onclick="say('Answered ' + prompt('Name?'))">Ask</button>
<input aria-label="Note" oninput="say('Typed ' + value)" onkeydown="event.key === 'Escape' && say('Escaped')">
<input type="file" aria-label="File" onchange="say('Got ' + files[0].name)">
<button draggable="true">Card</button>
<button ondragover="event.preventDefault()" ondrop="say('Dropped')">Bin</button>
${'<p>A paragraph that makes the page long enough to scroll.</p>'.repeat(300)}<p>The end</p>
<script>const say = (text) => { log.textContent = text }; console.error('Boot warning')</script>`

export const toolRoutes = { '/workbench': page, '/other': '<title>Other</title><h1>Another page</h1>' }

const tabIn = (list, title) => new RegExp(`\\b(t\\d+)\\b.*${title}`).exec(list)[1]

/** Each case starts on a fresh workbench. `args` may make calls of its own first, and `shows` is in a right result. */
const CASES = {
  snapshot: { shows: 'Workbench' },
  'snapshot find': { args: () => ({ find: 'The end' }), shows: 'The end' },
  get_text: { shows: '# Workbench' },
  'get_text save': { args: () => ({ save: true }), file: /\.workspace-browser.+\.md/, holds: 'The end' },
  screenshot: { file: /\.workspace-browser.+\.png/, holds: 'IEND' },
  'screenshot fullPage': { args: () => ({ fullPage: true }), file: /\.workspace-browser.+\.png/, holds: 'IEND' },
  list_tabs: { shows: 'Workbench' },
  select_tab: { args: async ({ call }) => ({ tab: tabIn(await call('list_tabs'), 'Workbench') }), shows: 'Workbench' },
  open_tab: { args: ({ other }) => ({ url: other }), shows: 'Another page', undo: 'close_tab' },
  close_tab: { before: ({ call, other }) => call('open_tab', { url: other }), shows: /closed/i },
  navigate: { args: ({ other }) => ({ url: other }), shows: 'Another page' },
  back: { before: ({ call, other }) => call('navigate', { url: other }), shows: 'Workbench' },
  forward: {
    before: ({ call, other }) => call('navigate', { url: other }).then(() => call('back')),
    shows: 'Another page',
  },
  reload: { shows: 'Workbench' },
  click: { args: () => ({ name: 'Count' }), logs: 'Clicked' },
  hover: { args: () => ({ name: 'Tip' }), logs: 'Hovered' },
  drag: { args: ({ seen }) => ({ ref: refOf(seen, '"Card"'), to: refOf(seen, '"Bin"') }), logs: 'Dropped' },
  type: { args: () => ({ name: 'Note', text: 'hello' }), logs: 'Typed hello' },
  press: { args: ({ seen }) => ({ key: 'Escape', ref: refOf(seen, '"Note"') }), logs: 'Escaped' },
  scroll: { args: () => ({ direction: 'down' }), state: 'scrollY > 0' },
  upload: { args: () => ({ name: 'File', paths: ['note.txt'] }), logs: 'Got note.txt' },
  wait: { args: () => ({ text: 'The end' }), shows: /shows|there|found|appeared/i },
  dialog: {
    before: ({ call }) => call('click', { name: 'Ask' }),
    args: () => ({ accept: true, text: 'Ada' }),
    logs: 'Answered Ada',
  },
  'steps (type, click)': {
    args: () => ({
      steps: [
        { tool: 'type', name: 'Note', text: 'a' },
        { tool: 'click', name: 'Count' },
      ],
    }),
    logs: 'Clicked',
  },
  logs: { shows: 'Boot warning' },
  handoff: { args: () => ({ reason: 'Sign in' }), shows: 'Workbench' },
  extract: { args: () => ({ instruction: 'The last words' }), shows: 'The end' },
  cdp: { args: () => ({ method: 'Page.getLayoutMetrics' }), shows: 'contentSize' },
  evaluate: { args: () => ({ expression: '6 * 7' }), shows: '42' },
  save_skill: {
    args: ({ round }) => ({ name: `saved-${round}`, description: 'Open the workbench', steps: 'Open it.' }),
    shows: 'saved-',
  },
  run_skill: { args: ({ round }) => ({ name: `saved-${round}` }), shows: 'saved-' },
}

function trialOf(corpus, tool, { before, args, shows, logs, state, file, holds, undo }) {
  return {
    async prepare({ call }, round) {
      const seen = await call('navigate', { url: corpus.url('/workbench') })
      const given = { call, seen, round, other: corpus.url('/other') }
      await before?.(given)
      return args?.(given)
    },
    run: ({ call }, prepared) => call(tool, prepared),
    async check(text, { contender }) {
      if (shows ?? logs) expectShown(text, shows ?? logs)
      if (logs) equal(await contender.inspect('/workbench', 'log.textContent'), logs)
      if (state) equal(await contender.inspect('/workbench', state), true)
      if (file) expectShown(readFileSync(join(contender.host.workspace, file.exec(text)[0]), 'latin1'), holds)
    },
    finish: ({ call }) => undo && call(undo),
  }
}

export const tools = {
  title: 'Every tool, in each state of the window',
  note: 'The person hands back at once, and the model behind `extract` answers at once.',
  figures: ['ms'],
  async measure({ windows, corpus, runs }) {
    for (const { host } of windows) writeFileSync(join(host.workspace, 'note.txt'), 'note')
    const rows = []
    for (const [label, behaviour] of Object.entries(CASES)) {
      rows.push({ label, cells: await sample(windows, runs(5), trialOf(corpus, label.split(' ')[0], behaviour)) })
    }
    return rows
  },
}
