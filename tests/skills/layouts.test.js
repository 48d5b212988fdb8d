// Records skills on Ant Design and AdminLTE pages, and replays them with other values on redesigns of those pages.
// LAYOUT_SEEDS=101-140 runs other seeds.
import { expect, test } from 'vitest'
import { startCorpus } from '../corpus/index.js'
import { onCleanUp, refOf, serve, startDsh } from '../support/index.js'
import { changeLayout } from './layout-changes.js'
import { readSkill } from './support.js'

const [firstSeed, lastSeed] = (process.env.LAYOUT_SEEDS ?? '1-4').split('-').map(Number)
const seeds = Array.from({ length: lastSeed - firstSeed + 1 }, (_, index) => firstSeed + index)

const corpus = await startCorpus()
onCleanUp(corpus.close)
const site = await serve({
  '/touched': '',
  async '*'(_req, res, { url, method, body }) {
    const answer = await fetch(corpus.url(url), { method, body: body || undefined })
    const type = answer.headers.get('content-type') ?? 'text/plain'
    const content = Buffer.from(await answer.arrayBuffer())
    if (type.includes('html'))
      return `${content}`.replace('<title>', () => `<script>(${changeLayout})()</script><title>`)
    res.writeHead(answer.status, { 'content-type': type, 'cache-control': 'max-age=600' }).end(content)
  },
})
const dsh = await startDsh({ settings: { confirm: 'never' } })
const ws = await dsh.workspace()

const lineWith = (text, part) => text.split('\n').findLast((line) => line.includes(part))
const pick = (seed, ...choices) => choices[seed % choices.length]

/** `touches` is all that may be touched, and each must be; `sent` is what the server must get. */
const TASKS = {
  'Ant Design table': {
    path: '/apps/antd-table',
    values: (seed) => ({ row: `SO-${1001 + ((seed + 2) % 10)}`, quantity: `${500 + seed}` }),
    async teach(chat, page, { row, quantity }) {
      await chat.call('click', { ref: refOf(lineWith(page, row), 'button "Edit"') })
      await chat.call('type', { name: 'Quantity', text: quantity })
      await chat.call('click', { name: 'OK' })
    },
    touches: ({ row, quantity }) => [`^${row}.* > Edit$`, `^Quantity=${quantity}$`, '^OK$'],
    sent: ({ row, quantity }) => ({ id: row, quantity: Number(quantity) }),
  },
  'Ant Design form': {
    path: '/apps/antd-form',
    values: (seed) => ({
      name: `供应商${seed}号`,
      category: pick(seed, '原料', '物流', '服务'),
      grade: pick(seed, '甲', '乙', '丙'),
    }),
    async teach(chat, page, { name, category, grade }) {
      await chat.call('type', { name: '名称', text: name })
      await chat.call('click', { name: '类别' })
      await chat.call('click', { name: category })
      await chat.call('click', { name: grade })
      await chat.call('type', { ref: refOf(page, 'checkbox "资料已核对"'), text: 'true' })
      await chat.call('click', { name: '保存' })
    },
    touches: ({ name, category, grade }) => [
      `^名称=${name}$`,
      '^类别',
      `^${category}$`,
      `^${grade}$`,
      '^资料已核对$',
      '^保存$',
    ],
    sent: (values) => ({ ...values, agreed: true }),
  },
  'AdminLTE form': {
    path: '/admin-lte/pages/forms/general.html',
    values: (seed) => ({ email: `user${seed}@mail.example` }),
    async teach(chat, _page, { email }) {
      await chat.call('type', { name: 'Email address', text: email })
      await chat.call('type', { name: 'Check me out', text: 'true' })
      await chat.call('click', { name: 'Submit' })
    },
    touches: ({ email }) => [`^Emailaddress=${email}$`, '^Checkmeout$', '^Submit$'],
  },
  'AdminLTE to-do list': {
    path: '/admin-lte/index.html',
    values: (seed) => ({ row: pick(seed, 'Design a nice theme', 'Check your messages and notifications') }),
    async teach(chat, _page, { row }) {
      await chat.call('click', { ref: /checkbox[^[]*\[(e\d+)\]/.exec(await chat.call('snapshot', { find: row }))[1] })
    },
    touches: ({ row }) => [`^${row.replaceAll(' ', '').slice(0, 20)}`],
  },
  'AdminLTE data table': {
    path: '/admin-lte/pages/tables/data.html',
    values: (seed) => ({ browser: pick(seed, 'Camino 1.5', 'Lynx', 'Opera 9.5') }),
    async teach(chat, _page, { browser }) {
      const found = await chat.fail('type', { name: 'Search', text: browser })
      await chat.call('type', { ref: refOf(lineWith(found, 'DataTable'), 'searchbox "Search"'), text: browser })
      await chat.call('click', { name: 'Column visibility' })
    },
    touches: ({ browser }) => [`^input=${browser}$`, '^Columnvisibility$'],
  },
}

function addressOf(name, run, seed, { row }) {
  return `${site.url(TASKS[name].path)}?${new URLSearchParams({ run, seed, ...(row && { row }) })}`
}

function touchedIn(run) {
  const reports = site.requests.filter(({ path, query }) => path === '/touched' && query.run === run)
  return reports
    .map(({ body }) => JSON.parse(body))
    .map(({ part, value }) => (value === undefined ? part : `${part}=${value}`))
}

async function replay(chat, name, seed, gone) {
  const { values, touches, sent } = TASKS[name]
  const params = values(seed)
  const run = `${name} ${seed}${gone ? ' gone' : ''}`
  const address = addressOf(name, run, seed, params) + (gone ? '&gone' : '')
  const { text, failed } = await chat.attempt('run_skill', { name, params: { ...params, address } })
  const allowed = touches(params).map((pattern) => new RegExp(pattern))
  if (!failed) {
    const untouched = () => allowed.filter((pattern) => !touchedIn(run).some((part) => pattern.test(part)))
    await expect.poll(untouched, { message: `${run} said that it finished` }).toEqual([])
    if (sent) expect(corpus.received.map(({ body }) => body)).toContainEqual(expect.objectContaining(sent(params)))
  }
  // A field may be pressed before it is filled in.
  const isAllowed = (part) => allowed.some((pattern) => pattern.test(part) || pattern.source.startsWith(`^${part}=`))
  return {
    run,
    failure: failed ? text.slice(0, 600) : undefined,
    wrong: touchedIn(run).filter((part) => !isAllowed(part)),
  }
}

test('skills are recorded with their parameters in place of the values', async () => {
  const chat = await ws.chat()
  for (const [name, { values, teach }] of Object.entries(TASKS)) {
    const params = values(0)
    const address = addressOf(name, 'teaching', 0, params)
    await teach(chat, await chat.call('navigate', { url: address }), params)
    await chat.call('save_skill', { name, description: name, steps: 'As recorded.', params: { ...params, address } })
    const steps = readSkill(ws, name).split('```replay')[1]
    for (const value of Object.values(params)) expect(steps).not.toContain(value)
  }
})

test('they replay on 95% of redesigns, stop where their target is gone, and never touch another element', {
  timeout: 90_000 + 30_000 * seeds.length,
}, async () => {
  // These wait out the deadline for a control, so they run beside the others.
  const withTargetGone = Object.keys(TASKS)
    .slice(0, 4)
    .map(async (name) => replay(await ws.chat(), name, firstSeed, true))
  const chat = await ws.chat()
  const runs = []
  for (const seed of seeds)
    for (const name of Object.keys(TASKS)) runs.push(await replay(chat, name, seed * 5 + (runs.length % 5)))
  const stopped = await Promise.all(withTargetGone)

  const failures = runs.filter((run) => run.failure)
  if (process.env.LAYOUT_SEEDS) console.log(`${runs.length - failures.length} of ${runs.length} replayed`, failures)
  expect([...runs, ...stopped].filter((run) => run.wrong.length > 0)).toEqual([])
  expect(stopped.map((run) => run.failure?.split(':')[0])).toEqual(Array(4).fill('target-not-found'))
  expect(failures.length / runs.length, JSON.stringify(failures, null, 1)).toBeLessThanOrEqual(0.05)
})
