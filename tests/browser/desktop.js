import { execFile, spawn } from 'node:child_process'
import { createInterface } from 'node:readline'
import { promisify } from 'node:util'
import { expect, vi } from 'vitest'
import { onCleanUp, startDisplay } from '../support/index.js'

/** A display on which the person works in another application, with a record of who has had the focus. */
export async function startDesktop() {
  const { env, xdotool } = await startDisplay()
  const options = { env: { ...process.env, ...env } }
  const xprop = async (...args) => (await promisify(execFile)('xprop', args.map(String), options)).stdout
  const idsIn = (text) => (text.match(/0x\w+/g) ?? []).map(Number)
  const run = (command, ...args) => {
    const child = spawn(command, args, { ...options, stdio: ['ignore', 'pipe', 'ignore'] })
    onCleanUp(() => child.kill())
    return child
  }
  const stack = async () => idsIn(await xprop('-root', '_NET_CLIENT_LIST_STACKING'))

  run('xmessage', '-geometry', '1400x900', 'Another application')
  await vi.waitUntil(async () => (await stack()).length === 1, 20_000)
  const [app] = await stack()
  let changes = []
  createInterface(run('xprop', '-root', '-spy', '_NET_ACTIVE_WINDOW').stdout).on('line', (line) => {
    changes.push({ at: performance.now(), isApp: idsIn(line)[0] === app })
  })

  const browserWindow = async () => (await stack()).find((id) => id !== app)
  const isMinimised = async () => (await xprop('-id', await browserWindow(), 'WM_STATE')).includes('Iconic')
  const active = async () => idsIn(await xprop('-root', '_NET_ACTIVE_WINDOW'))[0]
  return {
    env,
    xdotool,
    browserWindow,
    isMinimised,
    /** Menus and pickers too, which take the keyboard without the window manager knowing. */
    shownWindows: async () =>
      (await xdotool('search', '--onlyvisible', '--maxdepth', 1, '--name', '')).split('\n').length,
    appHasFocus: async () => (await active()) === app,
    appIsOnTop: async () => (await stack()).at(-1) === app,

    /** The person looks at the browser, then goes back to the application. */
    async leaveBrowser({ minimise }) {
      const window = await browserWindow()
      await xdotool('windowactivate', '--sync', window)
      await xdotool('windowactivate', '--sync', app)
      if (minimise) await xdotool('windowminimize', '--sync', window)
      await expect.poll(() => changes.at(-1).isApp).toBe(true)
      changes = changes.slice(-1)
    },

    /** For how many milliseconds the application has been without the focus, each time, since the last call. */
    async takeThefts() {
      // A round trip through the X server lets the record catch up.
      await active()
      const thefts = []
      let since
      for (const { at, isApp } of changes.slice(changes.findIndex(({ isApp }) => isApp))) {
        if (!isApp) since ??= at
        else if (since !== undefined) thefts.push(Math.round(at - since))
        if (isApp) since = undefined
      }
      changes = [{ at: performance.now(), isApp: true }]
      return since === undefined ? thefts : [...thefts, Infinity]
    },
  }
}
