/** What differs between Windows, macOS, Linux and WSL. docs/platforms.md gives the source of each rule. */
import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { open, readdir, readFile, readlink } from 'node:fs/promises'
import { connect } from 'node:net'
import { homedir, release } from 'node:os'
import { dirname, join, posix, win32 } from 'node:path'
import { promisify } from 'node:util'
import { ignoreGone } from '../errors.ts'

const HELPER_MS = 3000
const HANDOVER_MS = 1500
const VERSION = /\d+\.\d+\.\d+\.\d+/

export interface System {
  os: 'windows' | 'macos' | 'linux' | 'wsl'
  env: Record<string, string | undefined>
  home: string
  isRoot: boolean
}

export function osOf(platform: string, kernelRelease: string): System['os'] {
  if (platform === 'win32') return 'windows'
  if (platform === 'darwin') return 'macos'
  return /microsoft/i.test(kernelRelease) ? 'wsl' : 'linux'
}

export function thisSystem(): System {
  return { os: osOf(process.platform, release()), env: process.env, home: homedir(), isRoot: process.getuid?.() === 0 }
}

/** Where installers put Chrome, Chromium and Edge. Under WSL only Linux builds count: see `WSL_ADVICE`. */
export function usualPlaces({ os, env, home }: System): string[] {
  if (os === 'windows') {
    const roots = [env.ProgramFiles, env['ProgramFiles(x86)'], env.LOCALAPPDATA].filter((root) => root !== undefined)
    return [
      'Google\\Chrome\\Application\\chrome.exe',
      'Chromium\\Application\\chrome.exe',
      'Microsoft\\Edge\\Application\\msedge.exe',
    ].flatMap((file) => roots.map((root) => win32.join(root, file)))
  }
  if (os === 'macos') {
    return ['Google Chrome', 'Chromium', 'Microsoft Edge'].flatMap((app) =>
      ['/', home].map((root) => insideApp(posix.join(root, 'Applications', `${app}.app`))),
    )
  }
  const commands = ['google-chrome-stable', 'google-chrome', 'chromium', 'chromium-browser', 'microsoft-edge']
  const packages = ['/opt/google/chrome/google-chrome', '/opt/microsoft/msedge/microsoft-edge']
  return [...commands.flatMap((command) => onPath(command, env)), ...packages]
}

export const WSL_ADVICE =
  "Install Chrome inside WSL: a Windows browser can neither keep its profile on WSL's disk nor, by default, be reached from WSL."

/** Skips relative entries, which a workspace could fill, and WSL's Windows drives, which are slow to search. */
function onPath(command: string, env: System['env']): string[] {
  const folders = (env.PATH ?? '').split(':').filter((dir) => dir.startsWith('/') && !/^\/mnt\/[a-z]\//.test(dir))
  return folders.map((dir) => posix.join(dir, command))
}

function insideApp(app: string): string {
  return posix.join(app, 'Contents/MacOS', posix.basename(app, '.app'))
}

/** A path as people type or paste it: in quotes, with `~`, with `%VARIABLES%` or with a shell's escaped spaces. */
export function expandPath(typed: string, { os, env, home }: System): string {
  const path = typed
    .replace(/[\u202a-\u202e\ufeff]/g, '')
    .trim()
    .replace(/^["'“‘](.*)["'”’]$/, '$1')
    .replace(/^~(?=$|[\\/])/, () => home)
  return os === 'windows' ? path.replace(/%([^%]+)%/g, (all, name) => env[name] ?? all) : path.replaceAll('\\ ', ' ')
}

/** The files that a typed path can mean: itself, the program in that folder or app bundle, or a command on PATH. */
export function meaningsOf(typed: string, system: System): string[] {
  const path = expandPath(typed, system)
  if (system.os === 'windows') return [path, win32.join(path, 'chrome.exe'), win32.join(path, 'msedge.exe')]
  if (/\.app\/?$/.test(path)) return [insideApp(path)]
  return path.includes('/') ? [path, posix.join(path, 'chrome')] : onPath(path, system.env)
}

export function hasDisplay({ os, env }: System): boolean {
  return os === 'windows' || os === 'macos' || Boolean(env.DISPLAY || env.WAYLAND_DISPLAY)
}

/** Whether a mouse press or an alert in a window's front tab activates the window. */
export function pressRaisesWindow({ os }: System): boolean {
  return os !== 'windows'
}

/**
 * How long to wait for the debug port after the program has exited with 0, as a launcher does. On Windows the browser
 * does so itself, and starts afresh, when it is run as administrator or, for Edge, in a compatibility mode; that can
 * take as long as any start.
 */
export function handoverMs({ os }: System): number {
  return os === 'windows' ? Infinity : HANDOVER_MS
}

/** Whether Chrome signs its startup preferences, and resets one that was written from outside. */
export function signsPreferences({ os }: System): boolean {
  return os === 'windows' || os === 'macos'
}

/** Whether shortcuts are pressed with Command, where the other systems use Control. */
export function usesCommandKey({ os }: System): boolean {
  return os === 'macos'
}

export function systemFlags({ os, env, isRoot }: System, headless: boolean, isEdge: boolean): string[] {
  // Edge would sign each new profile in to the Windows account, and offer to sync its passwords into it.
  if (os === 'windows') return isEdge ? ['--disable-features=msImplicitSignin'] : []
  if (os === 'macos') return []
  return [
    // Chrome refuses to start its sandbox as root.
    ...(isRoot ? ['--no-sandbox'] : []),
    ...(!headless && env.WAYLAND_DISPLAY && !env.DISPLAY ? ['--ozone-platform=wayland'] : []),
  ]
}

/**
 * Under a locale that is missing or not UTF-8, as on many servers, Chrome on Linux can neither upload nor save a file
 * with a Chinese name. These variables mend that and keep its language.
 */
export async function localeMends({ os, env }: System): Promise<System['env']> {
  if (os === 'windows' || os === 'macos') return {}
  if ((await runHelper('/bin/sh', ['-c', '/usr/bin/locale charmap 2>&1']))?.trim() === 'UTF-8') return {}
  return { LC_ALL: 'C.UTF-8', LANGUAGE: env.LANGUAGE || env.LC_ALL || env.LC_MESSAGES || env.LANG }
}

/** The version, where files tell it. `chrome.exe --version` is no way to ask: it opens the person's everyday browser. */
export async function versionOnDisk(executable: string, { os }: System): Promise<string | undefined> {
  if (os === 'windows') {
    const names = (await readdir(dirname(executable)).catch(ignoreGone)) ?? []
    const versions = names.flatMap((name) => VERSION.exec(name) ?? [])
    return versions.sort(new Intl.Collator('en', { numeric: true }).compare).at(-1)
  }
  if (os !== 'macos') return undefined
  const plist = await readFile(join(executable, '../../Info.plist'), 'utf8').catch(ignoreGone)
  return plist?.match(/<key>CFBundleShortVersionString<\/key>\s*<string>([\d.]+)/)?.[1]
}

/** On Linux only the program itself knows its version. */
export async function versionByAsking(executable: string, { os }: System): Promise<string | undefined> {
  if (os === 'windows' || os === 'macos') return undefined
  return (await runHelper(executable, ['--version']))?.match(VERSION)?.[0]
}

/** Whether a live browser holds the profile. A lock that a killed one left behind does not count. */
export async function isProfileInUse(profile: string, { os }: System): Promise<boolean> {
  try {
    if (os === 'windows') {
      // Chrome holds this file open, shared for reading only.
      await (await open(join(profile, 'lockfile'), 'r+')).close()
      return false
    }
    const socket = connect(await readlink(join(profile, 'SingletonSocket')))
    await once(socket, 'connect')
    socket.destroy()
    return true
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EBUSY'
  }
}

/** A Flatpak's browser reports the pid that it has inside its sandbox, which out here is some other process. */
export async function isBrowserProcess(pid: number, port: number, { os }: System): Promise<boolean> {
  if (os === 'windows' || os === 'macos') return true
  const commandLine = await readFile(`/proc/${pid}/cmdline`, 'utf8').catch(ignoreGone)
  return commandLine?.includes(`--remote-debugging-port=${port}`) ?? false
}

/** Ends a browser that we started, and its children, which share its process group. */
export async function killTree(pid: number, { os }: System): Promise<void> {
  if (os === 'windows') {
    await runHelper(windowsTool('taskkill.exe'), ['/pid', String(pid), '/t', '/f'])
    return
  }
  for (const target of [-pid, pid]) {
    try {
      process.kill(target, 'SIGKILL')
    } catch {
      // Gone already.
    }
  }
}

/** Elsewhere the leading dot hides it. */
export async function hideFolder(path: string, { os }: System): Promise<void> {
  if (os === 'windows') await runHelper(windowsTool('attrib.exe'), ['+h', path])
}

/** macOS checks a program before its first run only if it bears this mark, which Node's copy of a file loses. */
export async function markAsDownloaded(path: string, { os }: System): Promise<void> {
  if (os !== 'macos') return
  const mark = `0081;${Math.floor(Date.now() / 1000).toString(16)};DSH;`
  await runHelper('/usr/bin/xattr', ['-w', 'com.apple.quarantine', mark, path])
}

/** Windows refuses to replace a file while any program has it open, as a virus scanner has after each write. */
export function mayBeHeldOpen(error: unknown, { os }: System): boolean {
  return os === 'windows' && /^(EPERM|EBUSY)$/.test(String((error as NodeJS.ErrnoException).code))
}

/** The program that shows a file in the system's file manager, or `undefined` where there is no desktop. */
export function revealCommand(path: string, system: System): [program: string, ...args: string[]] | undefined {
  const { os, env } = system
  // Explorer splits its command line at commas, and wants quotes around the path alone. No Windows name holds one.
  if (os === 'windows') return [win32.join(env.SystemRoot ?? 'C:\\Windows', 'explorer.exe'), `/select,"${path}"`]
  if (os === 'macos') return ['/usr/bin/open', '-R', path]
  return hasDisplay(system) ? ['xdg-open', posix.dirname(path)] : undefined
}

/** By full path, because Windows looks in the current directory first, and that may be a cloned workspace. */
function windowsTool(name: string): string {
  return win32.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', name)
}

/** The program's output, or `undefined` if it failed. No caller can do more about a failure than go on. */
async function runHelper(file: string, args: string[]): Promise<string | undefined> {
  const options = { timeout: HELPER_MS, killSignal: 'SIGKILL', windowsHide: true } as const
  return (await promisify(execFile)(file, args, options).catch(ignoreGone))?.stdout
}
