// Run in a process of its own, so that nothing is loaded or compiled yet. Prints its figures as JSON.
import { createHook } from 'node:async_hooks'
import { setTimeout as sleep } from 'node:timers/promises'
import { MinimalHost } from './host.mjs'

const LASTING = ['Timeout', 'PROCESSWRAP', 'FSEVENTWRAP', 'STATWATCHER', 'TCPSERVERWRAP', 'TCPWRAP', 'WORKER']
const [mode, url] = process.argv.slice(2)
const host = new MinimalHost()

async function timeLoad() {
  const start = performance.now()
  await host.load()
  return { ms: performance.now() - start, tools: host.tools.size }
}

async function countLeftRunning() {
  let running = 0
  const pause = sleep(500)
  const hook = createHook({ init: (_id, type) => (running += LASTING.includes(type)) }).enable()
  await host.load()
  await pause
  hook.disable()
  return { running }
}

async function timeFirstSnapshot() {
  await host.load()
  const start = performance.now()
  const text = await host.call('navigate', { url })
  return { ms: performance.now() - start, text }
}

const figures = await { load: timeLoad, idle: countLeftRunning, start: timeFirstSnapshot }[mode]()
await host.unload()
console.log(JSON.stringify(figures))
