import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { freePort } from '../../cdp/debug-port.ts'
import { BrowserError, ignoreGone } from '../../cdp/errors.ts'
import { launchFlags } from '../../cdp/launch/flags.ts'
import { assertSupported, findInstall, type Install } from '../../cdp/launch/installs.ts'
import { hasDisplay, thisSystem, versionByAsking } from '../../cdp/launch/platform.ts'
import { LaunchError, spawnBrowser } from '../../cdp/launch/process.ts'
import { loadPlaywright } from '../../page-driver/playwright.ts'
import { SETTING_KEYS, SETTING_SPECS, type Settings } from '../../protocol/settings.ts'
import { scratchIn } from '../workspace/folders.ts'
import type { Workspace } from '../workspace/workspace.ts'
import { type Found, findRunning, forgetEndpoint, saveEndpoint } from './endpoint.ts'
import { Profile } from './profile.ts'

/** For a browser that holds the profile but does not answer, to finish starting or closing. */
const PROFILE_WAIT_MS = 4000
const POLL_MS = 100

/** The settings that apply at launch, in a form that can be compared. */
export function launchSettings(settings: Settings): string {
  return JSON.stringify(SETTING_KEYS.filter((key) => SETTING_SPECS[key].needsRestart).map((key) => settings[key]))
}

export function wouldBeHeadless({ headless }: Settings): boolean {
  return headless === 'always' || (headless === 'auto' && !hasDisplay(thisSystem()))
}

/** The browser that a start would use. Unless `thorough`, no process is started to find out. */
export async function installFor(workspace: Workspace, thorough: boolean): Promise<Install> {
  const tied = await new Profile(workspace).tiedInstall()
  return findInstall({ system: thisSystem(), configured: workspace.settings.get().chromePath, tied, thorough })
}

/** Gives the browser that runs already, or a new one. The caller holds the launch lock. */
export async function findOrLaunch(workspace: Workspace, quiet: boolean, signal: AbortSignal): Promise<Found> {
  const profile = new Profile(workspace)
  const running = await findOrAwaitProfile(workspace, profile, signal)
  if (running) return running
  const settings = workspace.settings.get()
  const attempt = { workspace, profile, install: await installFor(workspace, true), quiet, signal }
  try {
    return await launch(attempt, wouldBeHeadless(settings))
  } catch (error) {
    // DISPLAY can outlive its screen, as it does in a terminal multiplexer after an SSH session.
    if (error instanceof LaunchError && error.noDisplay && settings.headless === 'auto') return launch(attempt, true)
    if (error instanceof LaunchError && !signal.aborted) {
      assertSupported({ ...attempt.install, version: await versionByAsking(attempt.install.path, thisSystem()) })
    }
    throw error
  }
}

/** Launching on a profile that is in use would only add a blank tab to the browser that holds it. */
async function findOrAwaitProfile(
  workspace: Workspace,
  profile: Profile,
  signal: AbortSignal,
): Promise<Found | undefined> {
  const giveUpAt = Date.now() + PROFILE_WAIT_MS
  while (Date.now() < giveUpAt && !signal.aborted) {
    const running = await findRunning(workspace)
    if (running || !(await profile.inUse())) return running
    await sleep(POLL_MS)
  }
  throw new BrowserError(
    'chrome-launch-failed',
    `${profile.dir} is in use by a browser that does not answer on a debug port`,
    'Close that browser, then start again.',
    { chinese: `另一个浏览器正在使用 ${profile.dir}，请先关闭它再启动。` },
  )
}

interface Attempt {
  workspace: Workspace
  profile: Profile
  install: Install
  quiet: boolean
  signal: AbortSignal
}

async function launch({ workspace, profile, install, quiet, signal }: Attempt, headless: boolean): Promise<Found> {
  const system = thisSystem()
  const settings = workspace.settings.get()
  const port = await freePort(settings.debugPort)
  if (port === undefined) {
    const seen = `port ${settings.debugPort} is taken by something that is not a browser`
    const chinese = `端口 ${settings.debugPort} 被别的程序占用了，请把 debugPort 设为 0 或一个空闲端口。`
    throw new BrowserError('chrome-launch-failed', seen, 'Set debugPort to 0 or to a free port.', { chinese })
  }
  const { chromeCrossOrigin: crossOrigin, chromeArgs: extraFlags } = settings
  const isEdge = install.brand === 'Edge'
  const flags = launchFlags({ profile: profile.dir, port, headless, isEdge, quiet, crossOrigin, extraFlags }, system)
  const endpoint = { port, profile: profile.dir, executable: install.path, startedWith: launchSettings(settings) }
  const sweep = rm(scratchIn(workspace.paths.home), { recursive: true, force: true }).catch(ignoreGone)
  await Promise.all([profile.prepare(), saveEndpoint(workspace, endpoint), sweep])
  try {
    const spawned = await spawnBrowser(install.path, flags, join(workspace.paths.home, 'chrome.log'), system)
    // Loading blocks this process, so it is done while the browser starts: not before, and not after.
    if (quiet) loadPlaywright().catch(ignoreGone)
    const [answer] = await Promise.all([spawned.ready(port, signal), import('ws')])
    return {
      ...answer,
      headless: headless || answer.headless,
      owned: true,
      endpoint,
      launchedAs: spawned.pid,
      kill: spawned.kill,
    }
  } catch (error) {
    await forgetEndpoint(workspace, port)
    throw error
  }
}
