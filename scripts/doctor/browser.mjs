import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { CdpConnection } from '../../src/cdp/connection.ts'
import { freePort } from '../../src/cdp/debug-port.ts'
import { BrowserError, ignoreGone } from '../../src/cdp/errors.ts'
import { launchFlags } from '../../src/cdp/launch/flags.ts'
import { findInstall } from '../../src/cdp/launch/installs.ts'
import { hasDisplay, thisSystem, versionByAsking } from '../../src/cdp/launch/platform.ts'
import { hasExited, spawnBrowser } from '../../src/cdp/launch/process.ts'
import { chromeInstallCommand } from '../setup/system.mjs'

const START_MS = 30_000
const CLOSE_MS = 5000
const TRIAL_FLAGS = ['--host-resolver-rules=MAP * ~NOTFOUND', '--use-mock-keychain']
const system = thisSystem()

/** Starts it as the plugin does. An exit code would prove nothing: on Windows the program may hand over to another. */
async function tryStart({ brand, path }, chromeArgs, profile) {
  const port = await freePort(0)
  const extraFlags = [...chromeArgs, ...TRIAL_FLAGS]
  const flags = launchFlags({ profile, port, headless: true, isEdge: brand === 'Edge', extraFlags }, system)
  mkdirSync(profile)
  const browser = await spawnBrowser(path, flags, join(profile, 'chrome.log'), system)
  const { wsUrl } = await browser.ready(port, AbortSignal.timeout(START_MS))
  const connection = await CdpConnection.open(wsUrl)
  connection.root.send('Browser.close').catch(ignoreGone)
  if (!(await hasExited(browser.pid, CLOSE_MS))) await browser.kill()
  return { seen: 'It starts and answers on its debug port.' }
}

export async function checkChrome({ chromePath, chromeArgs }, profile) {
  const findings = []
  try {
    const install = await findInstall({ system, configured: chromePath, thorough: true })
    const { brand = 'A browser', path, version = await versionByAsking(path, system) } = install
    findings.push({ seen: `${brand} ${version ?? 'of unknown version'} at ${path}` })
    return [...findings, await tryStart(install, chromeArgs, profile)]
  } catch (error) {
    if (!(error instanceof BrowserError)) throw error
    const install =
      error.code === 'chrome-not-installed' && !chromePath ? ` To install one: ${chromeInstallCommand()}` : ''
    return [...findings, { seen: `${error.code}: ${error.seen}`, next: error.next + install }]
  }
}

export function checkDisplay({ headless }) {
  if (headless === 'always') return { seen: 'The headless setting is "always", so the panel is the only window.' }
  if (hasDisplay(system)) return { seen: 'There is one, so the browser gets a window.' }
  if (headless === 'auto') return { seen: 'There is none, so the browser runs headless and the panel is its window.' }
  return {
    seen: 'There is none, but the headless setting is "never".',
    next: 'Set headless to "auto", or set DISPLAY.',
  }
}
