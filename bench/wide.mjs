import { startDisplay } from '../tests/support/display.js'
import { sendCommands } from './chromium.mjs'
import { Ours } from './contenders/ours.mjs'
import { panel } from './panel.mjs'
import { toolRoutes, tools } from './wide/every-tool.mjs'
import { growth, growthRoutes } from './wide/growth.mjs'

export const measures = { panel, tools, growth }
export const routes = { ...toolRoutes, ...growthRoutes }

const debugInfo = async (port, path) => (await fetch(`http://127.0.0.1:${port}/json/${path}`)).json()

async function modelTab(port) {
  return (await debugInfo(port, 'list')).find(({ url }) => url.endsWith('/other'))
}

/** How each browser is launched, and what is then done to its window. */
const WINDOWS = {
  Headless: { headless: 'always' },
  'Headful, tab in front': {
    headless: 'never',
    arrange: async (port) => sendCommands((await modelTab(port)).webSocketDebuggerUrl, [['Page.bringToFront']]),
  },
  Minimised: {
    headless: 'never',
    async arrange(port) {
      const { webSocketDebuggerUrl: url } = await modelTab(port)
      const [{ windowId }] = await sendCommands(url, [['Browser.getWindowForTarget']])
      await sendCommands(url, [['Browser.setWindowBounds', { windowId, bounds: { windowState: 'minimized' } }]])
    },
  },
}

/** Starts our plugin once for each state of the window, on a private X display. */
export async function setUp({ onCleanUp, corpus }) {
  process.env.DISPLAY = (await startDisplay()).env.DISPLAY
  const windows = []
  for (const [name, { headless, arrange }] of Object.entries(WINDOWS)) {
    const ours = Object.assign(new Ours(), { name })
    await ours.start(undefined, { headless, allowEvaluate: true })
    onCleanUp(ours.close)
    await ours.open(corpus.url('/other'))
    await arrange?.(ours.port)
    windows.push(ours)
  }
  return { windows }
}
