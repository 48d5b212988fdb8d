// npm run soak [-- --actions 5000 --seed 1]: a long, seeded mix of work and faults on loopback.
// The built plugin runs in this process, on DSH's own Cordis but without its conversations, so the heap is the plugin's.
import { setTimeout as sleep } from 'node:timers/promises'
import { parseArgs } from 'node:util'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { setup } from '../../tests/support/global-setup.js'
import { Conversation } from './conversation.mjs'
import { randomOf } from './random.mjs'
import { comeAndGo } from './viewer.mjs'

const TABS_PER_CONVERSATION = [4, 3, 4, 3, 3, 3]
const WORKSPACES = 3
const HANG_MS = 30_000
const MAX_GROWTH_MB = 20
const MAX_PROBLEMS = 20

const options = { actions: { type: 'string', default: '5000' }, seed: { type: 'string', default: '1' } }
const { actions, seed } = parseArgs({ options }).values
const total = Number(actions)

await setup()
const { startNewerHost } = await import('../../tests/host-seams/newer-host.js')
const { cleanUp, OFFLINE_ARGS, processesUsing, tempDir } = await import('../../tests/support/index.js')
const { startSite } = await import('./site.mjs')

const problems = []
const counts = { actions: 0 }
let slowest = { ms: 0 }

function report(problem) {
  problems.push(problem)
  console.error(`PROBLEM at action ${counts.actions}: ${problem}`)
}
process.on('unhandledRejection', (error) => report(`unhandled rejection: ${error?.stack ?? error}`))
process.on('uncaughtException', (error) => report(`uncaught exception: ${error.stack}`))
// Exiting is what ends the browsers.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1))
process.on('warning', (warning) => report(`warning: ${warning.stack}`))

setFlagsFromString('--expose-gc')
const collectGarbage = runInNewContext('gc')
async function heapMb() {
  // Twice, since finalizers free more.
  collectGarbage()
  await sleep(50)
  collectGarbage()
  return process.memoryUsage().heapUsed / 2 ** 20
}

const workspaces = Array.from({ length: WORKSPACES }, () => ({ path: tempDir('ws'), epoch: 0, failing: 0 }))
const sessions = TABS_PER_CONVERSATION.map((tabs, index) => {
  const place = Math.floor((index * WORKSPACES) / TABS_PER_CONVERSATION.length)
  return { id: `w${place}-c${index}`, workspace: workspaces[place], tabs }
})
const headers = new Map(sessions.map(({ id, workspace }) => [id, { id, cwd: workspace.path }]))
headers.set('idle', { id: 'idle', cwd: tempDir('ws') })
const host = await startNewerHost({
  config: { headless: 'always', confirm: 'never', instanceOnDshExit: 'close', chromeArgs: OFFLINE_ARGS },
  services: () => ({
    connection: { requestRejection: () => undefined },
    sessionPersistence: { stat: async (id) => ({ header: headers.get(id) }) },
    workspaceRegistry: { list: () => [{ sessionIds: [...headers.keys()] }] },
  }),
})

const run = {
  report,
  site: await startSite(report),
  sessionIds: [...headers.keys()],
  isOver: () => counts.actions >= total || problems.length >= MAX_PROBLEMS,
  routeUrl: (path, id) => host.routeUrl(path).replace(/session=.*/, `session=${id}`),
  status: async (id) => (await fetch(run.routeUrl('/status', id))).json(),
  count(name) {
    counts[name] = (counts[name] ?? 0) + 1
  },
  attempt: (...call) => run.call(...call).catch((error) => error.isCoded || report(error.message)),
  async call(id, tool, args = {}, signal = new AbortController().signal) {
    run.count('actions')
    const began = performance.now()
    const hang = setTimeout(() => report(`hang: ${tool} has not ended in ${HANG_MS / 1000} s`), HANG_MS)
    try {
      const agent = { session: { header: headers.get(id), requestHeader: () => ({ config: {} }) } }
      return (await host.tools.get(`workspace_browser_${tool}`).execute(args, { agent, signal })).text
    } catch (error) {
      const isCoded = /^[a-z]+(-[a-z]+)*: /.test(error.message)
      throw Object.assign(new Error(`${tool} ${JSON.stringify(args)}: ${error.message.slice(0, 400)}`), { isCoded })
    } finally {
      clearTimeout(hang)
      const ms = Math.round(performance.now() - began)
      if (ms > slowest.ms) slowest = { ms, tool }
    }
  },
}

/** The heap at every tenth of the run. The first tenth is the warm-up. */
async function watchHeap() {
  const sizes = []
  for (let tenth = 1; tenth <= 10; tenth++) {
    while (counts.actions < (total * tenth) / 10 && !run.isOver()) await sleep(100)
    sizes.push(await heapMb())
    console.log(`${counts.actions} actions, ${Math.round(process.uptime())} s, heap ${sizes.at(-1).toFixed(1)} MB`)
  }
  return sizes.at(-1) - sizes[0]
}

// The other tabs come and go, which would hide whatever piles up in one that stays.
await run.call('idle', 'navigate', { url: run.site.pollingUrl })

const [growth] = await Promise.all([
  watchHeap(),
  comeAndGo(run, randomOf(`${seed}:viewer`)).catch((error) => report(`viewer: ${error.message}`)),
  ...sessions.map((session) => new Conversation(run, randomOf(`${seed}:${session.id}`), session).play()),
])
if (growth >= MAX_GROWTH_MB) report(`the heap grew by ${growth.toFixed(1)} MB`)

await host.fiber.dispose()
await sleep(1000)
const left = processesUsing(process.env.DSH_HOME)
if (left.length > 0) report(`processes left: ${left.join(', ')}`)
await cleanUp()

console.table(counts)
console.log(`Seed ${seed}. Heap growth ${growth.toFixed(1)} MB. Slowest call ${slowest.ms} ms (${slowest.tool}).`)
console.log(problems.length === 0 ? 'No problems.' : `${problems.length} problems.`)
process.exit(problems.length === 0 ? 0 : 1)
