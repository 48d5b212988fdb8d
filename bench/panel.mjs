// The live view, measured in DSH's own page: frames drawn, click to frame, frames sent while hidden, and the routes.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { openUi, serve, startDsh } from '../tests/support/index.js'
import { summarise } from './sample.mjs'
import { atMost } from './verdicts.mjs'

const WIDTH = 960
const WINDOW_MS = 2000
const LINES = Array.from({ length: 40 }, (_, line) => `<p>Line ${line}: ${'the quick brown fox jumps '.repeat(6)}`)
const PAGES = {
  '/moving': `<style>@keyframes slide { to { translate: 0 -300px } } main { animation: slide 3s linear infinite }</style>
    <main>${LINES.join('')}</main>`,
  '/switch': `<body bgcolor="white" style="height: 100vh" onclick="document.bgColor = document.bgColor === 'red' ? 'white' : 'red'">${LINES.join('')}`,
}

/** Runs in DSH's page: counts the frames that arrive and those that are drawn, and times a press to the change it makes. */
function instrument() {
  const meter = { received: 0, drawn: 0, pressedAt: 0, wantsGreen: false, answer: undefined }
  window.meter = meter
  window.WebSocket = class extends WebSocket {
    constructor(...args) {
      super(...args)
      this.addEventListener('message', ({ data }) => data instanceof ArrayBuffer && meter.received++)
    }
  }
  addEventListener('mousedown', ({ timeStamp }) => Object.assign(meter, { pressedAt: timeStamp }), true)
  const { drawImage } = CanvasRenderingContext2D.prototype
  CanvasRenderingContext2D.prototype.drawImage = function (...args) {
    drawImage.apply(this, args)
    if (!this.canvas.matches?.('.wb-picture canvas')) return
    meter.drawn++
    if (!meter.answer) return
    const green = this.getImageData(2, 2, 1, 1).data[1] > 128
    if (green === meter.wantsGreen) meter.answer(performance.now() - meter.pressedAt)
  }
}

async function repeat(count, measure) {
  const attempts = []
  for (let round = 0; round < count; round++) {
    attempts.push(await measure(round).catch((error) => ({ error: error.message })))
  }
  return summarise(attempts)
}

async function show(ui, url) {
  await ui.getByRole('textbox', { name: 'Address' }).fill(url)
  await ui.keyboard.press('Enter')
  await sleep(1000)
}

/** How much a counter of the meter grows in one window of time. */
const growthOf = (ui, counter) =>
  ui.evaluate(
    async ([name, ms]) => {
      const [before, start] = [window.meter[name], performance.now()]
      await new Promise((resolve) => setTimeout(resolve, ms))
      return { count: window.meter[name] - before, seconds: (performance.now() - start) / 1000 }
    },
    [counter, WINDOW_MS],
  )

async function frameRate(ui) {
  const width = await ui.locator('.wb-picture canvas').evaluate((canvas) => canvas.width)
  if (width !== WIDTH) throw new Error(`The picture is ${width} px wide`)
  const { count, seconds } = await growthOf(ui, 'drawn')
  return { fps: count / seconds }
}

async function clickToFrame(ui, round) {
  await sleep(150)
  await ui.evaluate(
    (wantsGreen) => {
      window.answered = new Promise((answer, fail) => {
        Object.assign(window.meter, { answer, wantsGreen })
        setTimeout(fail, 3000, new Error('No frame showed the click'))
      })
    },
    round % 2 === 1,
  )
  await ui.mouse.click(WIDTH / 2, 300)
  return { ms: await ui.evaluate(() => window.answered) }
}

async function timeRoute(dsh, chat, route, isRight) {
  const start = performance.now()
  const answer = await dsh.route(chat, route)
  const ms = performance.now() - start
  if (!isRight(answer)) throw new Error(`${route} gave a wrong answer`)
  return { ms }
}

async function skillListRow(dsh, count, runs) {
  const workspace = await dsh.workspace()
  const folder = join(workspace.path, '.workspace-browser', 'skills')
  mkdirSync(folder, { recursive: true })
  for (let n = 0; n < count; n++) {
    writeFileSync(
      join(folder, `skill-${n}.md`),
      `---\nname: skill-${n}\ndescription: Skill ${n}\n---\nOpen the page.\n`,
    )
  }
  const chat = await workspace.chat()
  const cell = await repeat(runs(9), () => timeRoute(dsh, chat, 'GET /skills', ({ skills }) => skills.length === count))
  return row(`GET /skills, ${count} skills`, cell, atMost(cell.ms, 100, 'ms'))
}

const row = (label, cell, verdict) => ({ label, cells: { Median: cell }, verdicts: [verdict] })

export const panel = {
  title: 'The panel',
  note: `Default settings, a headless browser, and a picture ${WIDTH} px wide. DSH's page runs in a second Chromium on the same machine.`,
  figures: ['fps', 'ms', 'frames'],
  async measure({ runs }) {
    const [dsh, site] = await Promise.all([startDsh(), serve(PAGES)])
    const chat = await (await dsh.workspace()).chat()
    const ui = await openUi(dsh, { viewport: { width: WIDTH, height: 800 } })
    await ui.addInitScript(instrument)
    await ui.show(chat)
    await dsh.route(chat, 'POST /launch')
    await ui.getByRole('button', { name: 'Enlarge the view' }).click()

    await show(ui, site.url('/switch'))
    const click = await repeat(runs(21), (round) => clickToFrame(ui, round))
    await ui.evaluate(() => Object.assign(window.meter, { answer: undefined }))
    await show(ui, site.url('/moving'))
    const rate = await repeat(runs(5), () => frameRate(ui))

    await ui.getByRole('button', { name: 'Restore the view' }).click()
    await ui.getByRole('button', { name: 'Close the view' }).click()
    await sleep(300)
    const hidden = await repeat(1, async () => ({ frames: (await growthOf(ui, 'received')).count }))
    await ui.close()
    const status = await repeat(runs(9), () => timeRoute(dsh, chat, 'GET /status', ({ state }) => state === 'running'))
    await dsh.route(chat, 'POST /stop')

    const fps = Math.round(rate.fps)
    const rows = [
      row('Frames drawn, moving page', rate, { target: 'at least 30 fps', result: `${fps} fps`, met: fps >= 30 }),
      row('Click in the panel to the frame that shows it', click, atMost(click.ms, 100, 'ms')),
      row('Frames sent in 2 s with the panel closed', hidden, atMost(hidden.frames, 0, 'frames')),
      row('GET /status', status, atMost(status.ms, 100, 'ms')),
      await skillListRow(dsh, 50, runs),
      await skillListRow(dsh, 500, runs),
    ]
    await dsh.stop()
    return rows
  },
}
