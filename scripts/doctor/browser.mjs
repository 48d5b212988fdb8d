import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { findInstall, InstallError } from '../../src/cdp/launch/installs.ts'
import { hasDisplay, systemFlags, thisSystem, versionByAsking } from '../../src/cdp/launch/platform.ts'
import { chromeInstallCommand } from '../setup/system.mjs'

const START_MS = 30_000
const system = thisSystem()

async function tryStart(path, chromeArgs, profile) {
  const trial = [
    '--headless',
    `--user-data-dir=${profile}`,
    '--host-resolver-rules=MAP * ~NOTFOUND',
    '--use-mock-keychain',
  ]
  const args = [...systemFlags(system, true), ...chromeArgs, ...trial, '--dump-dom', 'about:blank']
  try {
    await promisify(execFile)(path, args, { timeout: START_MS })
    return { seen: 'It starts and renders a page.' }
  } catch (error) {
    const lastLines = (error.stderr || error.message).trim().split('\n').slice(-5).join('\n')
    const next = 'Mend what it reports, check chromeArgs, or set chromePath to another browser.'
    return { seen: `It did not start:\n${lastLines}`, next }
  }
}

export async function checkChrome({ chromePath, chromeArgs }, profile) {
  try {
    const { brand = 'A browser', path, version } = await findInstall({ system, configured: chromePath, thorough: true })
    const seen = `${brand} ${version ?? (await versionByAsking(path, system)) ?? 'of unknown version'} at ${path}`
    return [{ seen }, await tryStart(path, chromeArgs, profile)]
  } catch (error) {
    if (!(error instanceof InstallError)) throw error
    const install =
      error.code === 'chrome-not-installed' && !chromePath ? ` To install one: ${chromeInstallCommand()}` : ''
    return [{ seen: `${error.code}: ${error.seen}`, next: error.next + install }]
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
