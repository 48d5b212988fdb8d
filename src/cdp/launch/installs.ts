import { access, constants, realpath, stat } from 'node:fs/promises'
import { win32 } from 'node:path'
import { BrowserError, type ErrorCode } from '../errors.ts'
import { meaningsOf, type System, usualPlaces, versionByAsking, versionOnDisk, WSL_ADVICE } from './platform.ts'

/** The first with `Page.frameStartedNavigating`, without which a load that is under way goes unnoticed. */
const OLDEST_MAJOR = 134
/** In order of preference. Each keeps its cookies under a key of its own. */
const BRANDS = ['Chrome', 'Chromium', 'Edge'] as const
const WSL_ADVICE_IN_CHINESE = 'DSH 运行在 WSL 里，用不了 Windows 上的浏览器，请在 WSL 里安装。'
const SET_PATH = 'set chromePath in the plugin settings'

export interface Install {
  brand?: (typeof BRANDS)[number]
  path: string
  version?: string
}

/** No browser can be chosen. `candidates` are those that were found. */
export class InstallError extends BrowserError {
  readonly candidates: Install[]

  constructor(code: ErrorCode, seen: string, next: string, chinese: string, candidates: Install[] = []) {
    super(code, seen, next, { chinese })
    this.candidates = candidates
  }
}

export interface Search {
  system: System
  /** The `chromePath` setting. */
  configured: string
  /** The browser that wrote the profile, if one has. */
  tied?: Install
  /** Other programs may be run to find a browser or learn its version. */
  thorough: boolean
}

export function brandOf(path: string): Install['brand'] {
  const tail = path.toLowerCase().split(/[\\/]/).slice(-4).join('/')
  if (/(msedge|microsoft[ -]edge)[^/]*$/.test(tail)) return 'Edge'
  if (/chromium[^/]*$|chromium\/(application\/)?chrome(\.exe)?$/.test(tail)) return 'Chromium'
  if (/google[ -]chrome[^/]*$|google\/chrome[^/]*\/(application\/)?chrome(\.exe)?$/.test(tail)) return 'Chrome'
  return undefined
}

function isSupported({ version }: Install): boolean {
  return version === undefined || Number.parseInt(version, 10) >= OLDEST_MAJOR
}

function describe({ brand, version, path }: Install): string {
  return `${[brand ?? 'a browser', version].filter(Boolean).join(' ')} at ${path}`
}

function tooOld(installs: Install[]): InstallError {
  return new InstallError(
    'chrome-version-unsupported',
    `found ${installs.map(describe).join(' and ')}, but version ${OLDEST_MAJOR} or later is needed`,
    `Update it, or ${SET_PATH} to a newer browser.`,
    `需要 ${OLDEST_MAJOR} 或更高的版本，找到的是 ${installs.map(({ version, path }) => `${version}（${path}）`).join('、')}。`,
    installs,
  )
}

export function assertSupported(install: Install): void {
  if (!isSupported(install)) throw tooOld([install])
}

/** Picks from what was found: the profile's own browser, else the best brand. Between twins it does not guess. */
export function chooseInstall(found: Install[], tied: Install | undefined, system: System): Install {
  const fitting = found.filter(({ brand }) => !tied?.brand || !brand || brand === tied.brand)
  if (found.length === 0) {
    const next =
      system.os === 'wsl' ? WSL_ADVICE : `Install Chrome from https://www.google.com/chrome/, or ${SET_PATH}.`
    const chinese = system.os === 'wsl' ? WSL_ADVICE_IN_CHINESE : '在常见的安装位置没有找到 Chrome、Chromium 或 Edge。'
    throw new InstallError('chrome-not-installed', 'no Chrome, Chromium or Edge was found', next, chinese)
  }
  if (tied && fitting.length === 0) {
    throw new InstallError(
      'chrome-launch-failed',
      `this workspace's logins were saved by ${describe(tied)}, and ${found.map(describe).join(' or ')} would lose them`,
      `Go back to ${tied.brand}, or delete the workspace's browser data and sign in again.`,
      `这个工作区的登录状态是 ${tied.brand} 保存的，换用别的浏览器会丢失。请改回 ${tied.brand}，或删除这个工作区的浏览器数据后重新登录。`,
      found,
    )
  }
  const rank = ({ brand }: Install): number => (brand ? BRANDS.indexOf(brand) : BRANDS.length)
  const usable = fitting.filter(isSupported).sort((a, b) => rank(a) - rank(b))
  const [best] = usable
  if (!best) throw tooOld(fitting)
  const same = usable.find(({ path }) => path === tied?.path)
  if (same) return same
  // Other names of one brand are its aliases, as Ubuntu's chromium-browser is for chromium.
  const name = ({ path }: Install): string => win32.basename(path)
  const twins = usable.filter((other) => other.brand === best.brand && name(other) === name(best))
  if (twins.length === 1) return best
  const seen = `found ${twins.map(describe).join(' and ')}`
  throw new InstallError(
    'chrome-ambiguous',
    seen,
    `Choose one: ${SET_PATH}.`,
    `有 ${twins.length} 个同类的浏览器，无法替你决定。`,
    usable,
  )
}

export async function findInstall({ system, configured, tied, thorough }: Search): Promise<Install> {
  const typed = configured.trim() || system.env.CHROME_PATH
  const paths = typed ? [await typedExecutable(typed, system)] : await search(system, tied, thorough)
  // Asking takes time, so it is done only to choose, or before a new browser meets an old profile.
  const mustAsk = thorough && (tied ? !paths.includes(tied.path) : paths.length > 1)
  const found = await Promise.all(
    paths.map(async (path) => ({
      brand: brandOf(path),
      path,
      version: (await versionOnDisk(path, system)) ?? (mustAsk ? await versionByAsking(path, system) : undefined),
    })),
  )
  return chooseInstall(found, tied, system)
}

async function typedExecutable(typed: string, system: System): Promise<string> {
  const [path] = await programsAmong(meaningsOf(typed, system))
  if (!path) {
    const next = "Set chromePath in the plugin settings to the browser's executable, or clear it to search again."
    throw new InstallError(
      'chrome-not-installed',
      `there is no program at ${typed}`,
      next,
      `${typed} 不是可以运行的程序。`,
    )
  }
  if (system.os === 'wsl' && /\.exe$/i.test(path)) {
    throw new InstallError('chrome-not-installed', `${path} is a Windows program`, WSL_ADVICE, WSL_ADVICE_IN_CHINESE)
  }
  return path
}

async function search(system: System, tied: Install | undefined, thorough: boolean): Promise<string[]> {
  const usual = await programsAmong([...(tied ? [tied.path] : []), ...usualPlaces(system)])
  if (usual.length > 0 || !thorough || system.os === 'wsl') return usual
  // It also reads desktop entries and Launch Services, but blocks while it does, and under WSL finds Windows builds.
  const { Launcher } = await import('chrome-launcher')
  try {
    return await programsAmong(Launcher.getInstallations())
  } catch {
    // On Linux it throws when it finds none.
    return []
  }
}

/** The executable files, each once. Links are kept as they are, since a snap runs by the name of its link. */
async function programsAmong(paths: string[]): Promise<string[]> {
  const files = await Promise.all(paths.map(realProgram))
  return paths.filter((_, index) => files[index] !== undefined && files.indexOf(files[index]) === index)
}

async function realProgram(path: string): Promise<string | undefined> {
  try {
    await access(path, constants.X_OK)
    return (await stat(path)).isFile() ? await realpath(path) : undefined
  } catch {
    return undefined
  }
}
