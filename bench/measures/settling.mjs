import { setTimeout as sleep } from 'node:timers/promises'
import { WebSocketServer } from 'ws'
import { expectShown, sample } from '../sample.mjs'
import { alwaysRight, atMost, OURS } from '../verdicts.mjs'

const RESULT = 'Result ready'
const NOISE = `setInterval(() => slow(50), 200)
  setInterval(() => { ticker.textContent = Date.now() }, 50)
  ticker.animate({ opacity: [1, 0.4] }, { duration: 500, iterations: Infinity })`

/** `click` runs when the button is clicked and `load` when the page loads. One of them ends by calling `done`. */
const CASES = {
  'renders at once': { click: 'done()' },
  '300 ms fetch': { click: 'slow(300).then(done)' },
  '200 ms timer': { click: 'setTimeout(done, 200)' },
  '800 ms timer': { click: 'setTimeout(done, 800)' },
  'two chained 700 ms fetches': { click: 'slow(700).then(() => slow(700)).then(done)' },
  'at once, on a page that polls and animates': { load: NOISE, click: 'done()' },
  '300 ms fetch, on that page': { load: NOISE, click: 'slow(300).then(done)' },
  '300 ms XHR': {
    click: "const xhr = new XMLHttpRequest(); xhr.onload = done; xhr.open('GET', '/slow?ms=300'); xhr.send()",
  },
  '300 ms WebSocket reply': {
    load: "window.socket = new WebSocket('/socket'); socket.onmessage = done",
    click: "socket.send('go')",
  },
  '300 ms CSS transition': { click: "bar.ontransitionend = done; bar.style.width = '300px'" },
  '300 ms debounce, then a fetch': {
    load: 'field.oninput = () => { clearTimeout(window.timer); window.timer = setTimeout(() => slow(100).then(done), 300) }',
    types: true,
  },
  'an app that boots late': { load: 'onload = () => setTimeout(() => slow(300).then(done), 200)', boots: true },
}

const pageOf = ({ load = '', click = '' }) => `<!doctype html><title>Settling</title>
<button id="start">Start</button> <input id="field" aria-label="Query"> <p id="output"></p> <p id="ticker"></p>
<div id="bar" style="width: 10px; height: 10px; background: teal; transition: width 300ms"></div>
<script>
  const slow = (ms) => fetch('/slow?ms=' + ms).then((reply) => reply.text())
  function done() { output.textContent = '${RESULT}'; window.doneAt = Date.now() }
  start.onclick = () => { ${click} }
  ${load}
</script>`

export const settlingRoutes = {
  ...Object.fromEntries(Object.values(CASES).map((behaviour, index) => [`/settling/${index}`, pageOf(behaviour)])),
  async '/slow'(request, response) {
    await sleep(Number(request.url.split('=')[1]))
    response.end('ok')
  },
}

function trialOf(url, { types, boots }) {
  const control = types ? { role: 'textbox', name: 'Query' } : { role: 'button', name: 'Start' }
  const action = types ? { kind: 'type', text: 'abc' } : { kind: 'click' }
  // The model does not know what the result will say, so it has no text to wait for.
  const anything = {}
  return {
    prepare: async (contender) => !boots && contender.locate(await contender.open(url), control),
    run: (contender, ref) => (boots ? contender.open(url, anything) : contender.act([{ ...action, ref }], anything)),
    async check(text, { contender, endedAt }) {
      expectShown(text, RESULT)
      return { lateMs: endedAt - (await contender.inspect(url, 'doneAt')) }
    },
    finish: (contender) => contender.open('about:blank'),
  }
}

export const settle = {
  title: 'Settling: time from the page being done to the result',
  note: 'A result that lacks the effect is wrong. agent-browser is told to wait for a quiet network, for 3 s at most.',
  figures: ['lateMs'],
  async measure({ contenders, corpus, runs }) {
    const sockets = new WebSocketServer({ server: corpus.server })
    sockets.on('connection', (socket) => socket.on('message', () => setTimeout(() => socket.send('reply'), 300)))
    const rows = []
    for (const [index, [label, behaviour]] of Object.entries(CASES).entries()) {
      const cells = await sample(contenders, runs(2), trialOf(corpus.url(`/settling/${index}`), behaviour))
      rows.push({ label, cells, verdicts: [atMost(alwaysRight(cells[OURS]) ? cells[OURS].lateMs : NaN, 60, 'ms')] })
    }
    sockets.close()
    return rows
  },
}
