import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { chromePath, OFFLINE_ARGS } from '../tests/support/chrome.js'

/** Every contender's browser gets these: one window size, and no way out of the machine. */
export const SHARED_FLAGS = ['--window-size=1280,860', ...OFFLINE_ARGS]

export const scratchFolder = () => mkdtempSync(join(tmpdir(), 'browser-bench-'))
export const removeFolder = (path) => rmSync(path, { recursive: true, force: true, maxRetries: 5 })

/** A headless Chromium on a fresh profile. Resolves when its debug port is open. */
export async function launchChromium() {
  const profile = scratchFolder()
  const flags = [...SHARED_FLAGS, '--headless', '--no-first-run', '--remote-debugging-port=0']
  if (process.getuid?.() === 0) flags.push('--no-sandbox')
  const child = spawn(chromePath(), [...flags, `--user-data-dir=${profile}`, 'about:blank'], {
    stdio: ['ignore', 'ignore', 'pipe'],
  })
  const exited = once(child, 'exit')
  const wsUrl = await new Promise((resolve, reject) => {
    child.stderr.on('data', (output) => {
      const announced = /ws:\/\/\S+/.exec(output)
      if (announced) resolve(announced[0])
    })
    exited.then(() => reject(new Error('Chromium exited while starting')), reject)
  })
  return {
    wsUrl,
    port: Number(new URL(wsUrl).port),
    async close() {
      child.kill()
      await exited
      removeFolder(profile)
    },
  }
}

export async function pagesOf(port) {
  const targets = await (await fetch(`http://127.0.0.1:${port}/json/list`)).json()
  return targets.filter(({ type }) => type === 'page')
}

export async function minimise({ webSocketDebuggerUrl: url }) {
  const [{ windowId }] = await sendCommands(url, [['Browser.getWindowForTarget']])
  await sendCommands(url, [['Browser.setWindowBounds', { windowId, bounds: { windowState: 'minimized' } }]])
}

/** Evaluates in the tab whose URL contains `urlPart`, over a connection of its own: the check that no contender can sway. */
export async function evaluateInTab(port, urlPart, expression) {
  const tab = (await pagesOf(port)).find(({ url }) => url.includes(urlPart))
  if (!tab) throw new Error(`No tab shows ${urlPart}`)
  const [{ result }] = await sendCommands(tab.webSocketDebuggerUrl, [
    ['Runtime.evaluate', { expression, returnByValue: true, awaitPromise: true }],
  ])
  return result.value
}

/** Sends `[method, params]` pairs one after another and gives their results. */
export async function sendCommands(wsUrl, commands) {
  const socket = new WebSocket(wsUrl)
  const signal = AbortSignal.timeout(30_000)
  await once(socket, 'open', { signal })
  const results = []
  for (const [method, params] of commands) {
    socket.send(JSON.stringify({ id: 1, method, params }))
    const [{ data }] = await once(socket, 'message', { signal })
    const { result, error } = JSON.parse(data)
    if (error) throw new Error(`${method}: ${error.message}`)
    results.push(result)
  }
  socket.close()
  return results
}
