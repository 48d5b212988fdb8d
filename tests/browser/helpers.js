import { spawn } from 'node:child_process'
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, vi } from 'vitest'
import { chromePath, OFFLINE_ARGS, onCleanUp, processesUsing, sessionOn, tempDir } from '../support/index.js'

export const onWindows = process.platform === 'win32'

export const statusOf = (chat) => chat.dsh.route(chat, 'GET /status')
export const start = (chat) => chat.dsh.route(chat, 'POST /launch')
export const stop = (chat) => chat.dsh.route(chat, 'POST /stop')
export const reaches = (chat, state) => expect.poll(async () => (await statusOf(chat)).state).toBe(state)

/** The private folder of the workspace with this name, once it exists. */
export function homeOf(dsh, name) {
  const root = join(dsh.home, 'workspace-browser')
  const key = existsSync(root) && readdirSync(root).find((key) => key.startsWith(`${name}-`))
  return key ? join(root, key) : undefined
}

/** Starts the browser with a download folder that the person chose. On Windows and macOS, HOME would not move it. */
export async function startWithDownloadFolder(chat, workspaceName) {
  const folder = tempDir('下载')
  await start(chat)
  await stop(chat)
  const file = join(homeOf(chat.dsh, workspaceName), 'chrome-profile/Default/Preferences')
  const download = { default_directory: folder, directory_upgrade: true }
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), download }))
  await start(chat)
  return folder
}

/** A zombie, which a container with no init never reaps, counts as gone. */
export function isAlive(pid) {
  try {
    process.kill(pid, 0)
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
  } catch {
    return false
  }
}

/** A shell script that stands in for the browser. `$CHROME` is the real one. */
export function fakeBrowser(script, name = 'browser') {
  const path = join(tempDir('fake'), name)
  writeFileSync(path, `#!/bin/sh\nCHROME='${chromePath()}'\n${script}\n`, { mode: 0o755 })
  return path
}

/** A browser that starts only once `open` has been called. */
export function gatedBrowser() {
  const gate = join(tempDir(), 'open')
  const wait = `[ "$1" = --version ] || until [ -e '${gate}' ]; do sleep 0.05; done`
  const path = fakeBrowser(`${wait}; exec "$CHROME" "$@"`)
  const pids = () => processesUsing(`${path} --user-data-dir`)
  return {
    path,
    pids,
    open: () => writeFileSync(gate, ''),
    // For a moment, each `sleep` that the script forks has the script's command line too.
    waitingPid: () => vi.waitUntil(() => [pids()].find((found) => found.length === 1)?.[0], 20_000),
  }
}

/** A browser that the plugin did not start. */
export async function strangersBrowser({ profile = tempDir('stranger') } = {}) {
  const flags = ['--headless', '--no-sandbox', `--user-data-dir=${profile}`, ...OFFLINE_ARGS]
  const child = spawn(chromePath(), [...flags, '--remote-debugging-port=0', 'about:blank'], { stdio: 'ignore' })
  onCleanUp(() => child.kill('SIGKILL'))
  const portFile = join(profile, 'DevToolsActivePort')
  const [, digits] = await vi.waitUntil(
    () => existsSync(portFile) && /^(\d+)\s/.exec(readFileSync(portFile, 'utf8')),
    20_000,
  )
  const port = Number(digits)
  // A browser that was given its port writes no such file, so the plugin cannot find it by its profile.
  rmSync(portFile)
  const ask = async (path) => (await fetch(`http://127.0.0.1:${port}/json/${path}`)).json()
  const tabs = async () => (await ask('list')).filter(({ type }) => type === 'page')
  await expect.poll(tabs).toHaveLength(1)
  return { pid: child.pid, port, profile, tabs, wsUrl: (await ask('version')).webSocketDebuggerUrl }
}

/** Opens a tab as the person would, behind the plugin's back. */
export async function openByHand(chat, url) {
  const { port } = await statusOf(chat)
  await fetch(`http://127.0.0.1:${port}/json/new?${url}`, { method: 'PUT' })
  await expect.poll(async () => (await sessionOn(chat, url)).evaluate('location.href')).toBe(url)
  return sessionOn(chat, url)
}

export async function closeByHand(chat, tabs) {
  const { port } = await statusOf(chat)
  await Promise.all(tabs.map(({ id }) => fetch(`http://127.0.0.1:${port}/json/close/${id}`).catch(() => {})))
}

/** A site that sets a lasting and a session cookie at /sign-in, and shows what it gets back at /me. */
export const LOGIN_ROUTES = {
  '/sign-in': (_req, res) => {
    res.setHeader('set-cookie', ['lasting=1; Max-Age=3600', 'session=1; HttpOnly'])
    return 'Signed in'
  },
  '/me': (req) => `Cookies: ${req.headers.cookie ?? 'none'}.`,
}
export const SIGNED_IN = 'Cookies: lasting=1; session=1.'
export const SIGNED_OUT = 'Cookies: none.'
