import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { PYTHON_DOCS } from '../../tests/corpus/index.js'
import { expectShown, sample } from '../sample.mjs'
import { atMost } from '../verdicts.mjs'

const SCALES = { 'Usual size': 1, 'Ten times': 10 }
const COUNTER = `<button onclick="nextElementSibling.textContent = 'Count ' + (window.count = (window.count ?? 0) + 1)">Add one</button> <span></span>`
const repeat = (count, make) => Array.from({ length: count }, (_, index) => make(index + 1))
const sizeOf = (request) => Number(request.url.split('=')[1])
const html = (make) => (request, response) =>
  response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(make(sizeOf(request), request))

export const growthRoutes = {
  '/python/library/long': html((copies) =>
    readFileSync(join(PYTHON_DOCS, 'library/stdtypes.html'), 'utf8').replace(
      /(?<=<body>).*(?=<\/body>)/s,
      (body) => `${COUNTER}${body.repeat(copies)}<p>Last words</p>`,
    ),
  ),
  // Every other frame is cross-site, and so in another process.
  '/frames': html((count, { socket }) => {
    const source = (n) => `//${n % 2 ? '127.0.0.1' : 'localhost'}:${socket.localPort}/framed?n=${n}`
    return COUNTER + repeat(count, (n) => `<iframe height="60" src="${source(n)}"></iframe>`).join('')
  }),
  '/framed': html((n) => `<title>Page ${n}</title><button>Frame ${n}</button>`),
}

const call = (tool, args, shows) => ({
  run: (ours) => ours.call(tool, args),
  check: (text) => expectShown(text, shows),
})

function pageTrials(url, top, last) {
  return {
    navigate: { prepare: (ours) => ours.open('about:blank'), ...call('navigate', { url }, top) },
    snapshot: call('snapshot', {}, top),
    find: call('snapshot', { find: last }, new RegExp(`${last}[^]*${last}|"${last}" \\[|^${last}`, 'm')),
    click: {
      prepare: async (ours) => ours.locate(await ours.snapshot(), { name: 'Add one' }),
      run: (ours, ref) => ours.call('click', { ref }),
      check: (text) => expectShown(text, /Count \d/),
    },
  }
}

/** Each gives the trials for one scale, after setting the browser up for it. The second scale follows the first. */
const SUBJECTS = {
  '17,000 elements': ({ corpus, scale }) => ({
    ...pageTrials(corpus.url(`/python/library/long?copies=${scale}`), 'Add one', 'Last words'),
    get_text: call('get_text', {}, 'Built-in Types'),
  }),
  '5 frames': ({ corpus, scale }) =>
    pageTrials(corpus.url(`/frames?count=${5 * scale}`), 'Frame 2', `Frame ${5 * scale}`),
  async '5 tabs'({ corpus, scale, ours }) {
    const urls = repeat(5 * scale, (n) => corpus.url(`/framed?n=${n}`))
    const open = await ours.call('list_tabs')
    for (const url of urls) if (!open.includes(url)) await ours.openTab(url)
    return {
      list_tabs: call('list_tabs', {}, `Page ${5 * scale}`),
      snapshot: call('snapshot', {}, `Frame ${5 * scale}`),
      open_tab: { ...call('open_tab', { url: corpus.url('/framed?n=0') }, 'Frame 0'), finish: ours.closeTab },
    }
  },
  async '50 skills'({ corpus, scale, ours }) {
    const folder = join(ours.host.workspace, '.workspace-browser/skills')
    await ours.open(corpus.url('/framed?n=0'))
    await ours.call('save_skill', { name: 'original', description: 'Open a page', steps: 'Open it.' })
    const skill = readFileSync(join(folder, 'original.md'), 'utf8')
    repeat(50 * scale, (n) => writeFileSync(join(folder, `copy-${n}.md`), skill.replace('original', `copy-${n}`)))
    return { run_skill: call('run_skill', { name: `copy-${50 * scale}` }, `copy-${50 * scale}`) }
  },
}

export const growth = {
  title: 'Growth at ten times the usual size',
  figures: ['ms', 'tokens'],
  async measure({ windows: [ours], corpus, runs }) {
    const rows = new Map()
    for (const [subject, trialsFor] of Object.entries(SUBJECTS)) {
      for (const [column, scale] of Object.entries(SCALES)) {
        for (const [name, trial] of Object.entries(await trialsFor({ corpus, scale, ours }))) {
          const label = `${subject}: ${name}`
          rows.set(label, { ...rows.get(label), [column]: (await sample([ours], runs(3), trial))[ours.name] })
        }
      }
    }
    return [...rows].map(([label, cells]) => {
      const [usual, large] = Object.values(cells)
      return { label, cells, verdicts: [atMost(large.ms / usual.ms, 12, 'times as long')] }
    })
  },
}
