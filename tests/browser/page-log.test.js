// Chrome tells of one request in several processes, and of some never to the end.
import { expect, test } from 'vitest'
import { serve, startDsh } from '../support/index.js'

const script = (source) => (_req, res) => void res.writeHead(200, { 'content-type': 'text/javascript' }).end(source)
const site = await serve({
  '/moved': (_req, res) => void res.writeHead(307, { location: '/missing' }).end(),
  '/frame': `<script>fetch('/from-frame')</script>`,
  '/worker.js': script(`fetch('/from-worker')`),
  '/shared.js': script(''),
  '/never': () => {},
})
const chat = await (await (await startDsh()).workspace()).chat()

async function press(handler) {
  await chat.call('open_tab', { url: site.page(`<button onclick="${handler}">Go</button>`) })
  return chat.call('click', { name: 'Go' })
}

const addFrame = (url) => `document.body.append(Object.assign(document.createElement('iframe'), { src: '${url}' }))`

test.each([
  ['a redirect', `fetch('/moved', { method: 'POST' })`, /POST \S+\/missing 404.*POST \S+\/moved 307/s],
  ['a frame in another process', addFrame(site.crossUrl('/frame')), /from-frame 404.*\/frame 200/s],
  ['a worker', `new Worker('/worker.js')`, /from-worker 404.*worker\.js 200/s],
])('the requests of %s are logged, and none is left pending', async (_what, handler, lines) => {
  expect(await press(handler)).not.toContain('pending')
  await expect.poll(() => chat.call('logs')).toMatch(lines)
  expect(await chat.call('logs')).not.toContain('pending')
})

test('a shared worker is not taken for a request that never ends', async () => {
  expect(await press(`new SharedWorker('/shared.js')`)).not.toContain('pending')
  await expect.poll(() => site.requests.at(-1).path).toBe('/shared.js')
})

test('what a page left unanswered goes with it', async () => {
  await press(`fetch('/never'); ${addFrame('/never')}`)
  await chat.call('navigate', { url: site.crossUrl('/frame') })
  await expect.poll(() => chat.call('logs')).not.toContain('pending')
})
