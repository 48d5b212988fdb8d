import { startDisplay } from '../tests/support/display.js'
import { minimise, pagesOf, sendCommands } from './chromium.mjs'
import { Ours } from './contenders/ours.mjs'
import { panel } from './panel.mjs'
import { toolRoutes, tools } from './wide/every-tool.mjs'
import { growth, growthRoutes } from './wide/growth.mjs'
import { person } from './wide/person.mjs'

export const measures = { panel, person, tools, growth }
export const routes = { ...toolRoutes, ...growthRoutes }

async function modelTab(port) {
  return (await pagesOf(port)).find(({ url }) => url.endsWith('/other'))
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
    arrange: async (port) => minimise(await modelTab(port)),
  },
}

/** Starts our plugin once for each state of the window, on a private X display. */
export async function setUp({ onCleanUp, corpus }) {
  process.env.DISPLAY = (await startDisplay()).env.DISPLAY
  const windows = []
  for (const [name, { headless, arrange }] of Object.entries(WINDOWS)) {
    const ours = Object.assign(new Ours(), { name })
    await ours.start(undefined, { headless, allowEvaluate: true, allowCdp: true, allowExtract: true })
    onCleanUp(ours.close)
    await ours.open(corpus.url('/other'))
    await arrange?.(ours.port)
    windows.push(ours)
  }
  return { windows }
}
