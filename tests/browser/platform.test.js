// Windows, macOS and WSL cannot run here, so their logic is given sample inputs.
import fs, { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { addPlugin } from '../../scripts/setup/paths.mjs'
import { Chrome } from '../../src/cdp/chrome.ts'
import { launchFlags, withoutSecrets } from '../../src/cdp/launch/flags.ts'
import { brandOf, chooseInstall, findInstall } from '../../src/cdp/launch/installs.ts'
import { localKey, localModifiers } from '../../src/cdp/launch/local-keys.ts'
import {
  expandPath,
  hasDisplay,
  meaningsOf,
  osOf,
  revealCommand,
  signsPreferences,
  usualPlaces,
  versionOnDisk,
} from '../../src/cdp/launch/platform.ts'
import { spawnBrowser } from '../../src/cdp/launch/process.ts'
import { turnOnSessionRestore } from '../../src/cdp/preferences.ts'
import { Usher } from '../../src/cdp/quiet/usher.ts'
import { replaceFile } from '../../src/host/files/replacing.ts'
import { serve, tempDir } from '../support/index.js'
import { isAlive, onWindows, strangersBrowser } from './helpers.js'

// The sources have no built scripts beside them.
vi.mock('../../src/cdp/in-page-script.ts', () => ({
  inPageScript: (name) => readFileSync(new URL(`../../lib/in-page/${name}.js`, import.meta.url), 'utf8'),
}))

const windows = {
  os: 'windows',
  home: 'C:\\Users\\张三',
  env: {
    ProgramFiles: 'C:\\Program Files',
    'ProgramFiles(x86)': 'C:\\Program Files (x86)',
    LOCALAPPDATA: 'C:\\Users\\张三\\AppData\\Local',
  },
}
const macos = { os: 'macos', home: '/Users/li', env: {} }
const linux = { os: 'linux', home: '/home/li', env: { PATH: '/usr/bin:.:node_modules/.bin' } }
const wsl = { os: 'wsl', home: '/home/li', env: { PATH: '/mnt/c/Program Files/Google/Chrome/Application:/usr/bin' } }

const MACHINE_CHROME = 'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe'
const USER_CHROME = 'C:\\Users\\张三\\AppData\\Local\\Google\\Chrome\\Application\\chrome.exe'
const EDGE = 'C:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe'
const MAC_CHROME = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome'

function file(path, text = '') {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, text, { mode: 0o755 })
  return path
}

test.each([
  ['win32', '10.0.26100', 'windows'],
  ['darwin', '24.1.0', 'macos'],
  ['linux', '6.8.0-45-generic', 'linux'],
  ['linux', '5.15.167.4-microsoft-standard-WSL2', 'wsl'],
  ['linux', '4.4.0-19041-Microsoft', 'wsl'],
])('%s %s is %s', (platform, release, os) => expect(osOf(platform, release)).toBe(os))

test('the search covers each system’s install folders, and no relative or Windows folder from Linux', () => {
  expect(usualPlaces(windows)).toEqual(expect.arrayContaining([MACHINE_CHROME, USER_CHROME, EDGE]))
  expect(usualPlaces({ ...windows, env: {} })).toEqual([])
  expect(usualPlaces(macos)).toEqual(
    expect.arrayContaining([MAC_CHROME, '/Users/li/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge']),
  )
  for (const system of [linux, wsl]) {
    expect(usualPlaces(system)).toContain('/usr/bin/chromium')
    expect(usualPlaces(system).filter((path) => !/^\/(usr|opt)\//.test(path))).toEqual([])
  }
})

test.each([
  [windows, `"${MACHINE_CHROME}"`, MACHINE_CHROME],
  [windows, `\u202a${MACHINE_CHROME} `, MACHINE_CHROME],
  [windows, '%LOCALAPPDATA%\\Google\\Chrome\\Application', USER_CHROME],
  [macos, '/Applications/Google\\ Chrome.app/', MAC_CHROME],
  [macos, `“${MAC_CHROME}”`, MAC_CHROME],
  [linux, '~/chrome-linux64', '/home/li/chrome-linux64/chrome'],
  [linux, 'chromium', '/usr/bin/chromium'],
])('a path is read as people paste it: %#', (system, typed, meant) => {
  expect(meaningsOf(typed, system)).toContain(meant)
})

test('only a leading ~ on its own is the home folder', () => {
  expect(expandPath('~backup/a~/b', linux)).toBe('~backup/a~/b')
})

test.each([
  [MACHINE_CHROME, 'Chrome'],
  ['C:\\Users\\a\\AppData\\Local\\Chromium\\Application\\chrome.exe', 'Chromium'],
  [EDGE, 'Edge'],
  [MAC_CHROME, 'Chrome'],
  ['/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge', 'Edge'],
  ['/opt/google/chrome/chrome', 'Chrome'],
  ['/home/chromium/bin/google-chrome-stable', 'Chrome'],
  ['/snap/bin/chromium', 'Chromium'],
  ['/home/li/bin/browser.sh', undefined],
])('%s is %s', (path, brand) => expect(brandOf(path)).toBe(brand))

describe('among several browsers', () => {
  const found = (path, version = '140.0.1.2') => ({ brand: brandOf(path), path, version })
  const choose = (installs, tied) => chooseInstall(installs, tied && found(tied), windows).path

  test('Chrome comes before Edge, unless it is too old or Edge wrote the profile', () => {
    expect(choose([found(EDGE), found(MACHINE_CHROME)])).toBe(MACHINE_CHROME)
    expect(choose([found(EDGE), found(MACHINE_CHROME, '109.0.5414.120')])).toBe(EDGE)
    expect(choose([found(EDGE), found(MACHINE_CHROME)], EDGE)).toBe(EDGE)
  })

  test('two Chromes are the person’s to choose from, once', () => {
    const twins = [found(MACHINE_CHROME), found(USER_CHROME)]
    expect(() => choose(twins)).toThrow(expect.objectContaining({ code: 'chrome-ambiguous', candidates: twins }))
    expect(choose(twins, USER_CHROME)).toBe(USER_CHROME)
  })

  test('a profile follows its brand to a new folder, but not to another brand', () => {
    expect(choose([found(MACHINE_CHROME)], USER_CHROME)).toBe(MACHINE_CHROME)
    expect(() => choose([found(EDGE)], USER_CHROME)).toThrow(/saved by Chrome.*would lose them/)
  })

  test('none, or none new enough, is named with the next step', () => {
    expect(() => choose([])).toThrow(/^chrome-not-installed: .*chromePath/)
    expect(() => chooseInstall([], undefined, wsl)).toThrow(/inside WSL/)
    expect(() => choose([found(MACHINE_CHROME, '109.0.5414.120')])).toThrow(/^chrome-version-unsupported: .*109.*134/)
  })
})

test('Windows and macOS tell the version from files, with the newest of an update in progress', async () => {
  const dir = tempDir()
  for (const version of ['99.0.1.2', '141.0.7390.55', '141.0.7390.108']) mkdirSync(join(dir, version))
  expect(await versionOnDisk(join(dir, 'chrome.exe'), windows)).toBe('141.0.7390.108')
  const plist =
    '<key>CFBundleVersion</key>\n<string>7390.55</string>\n<key>CFBundleShortVersionString</key>\n\t<string>141.0.7390.55</string>'
  file(join(dir, 'Contents/Info.plist'), plist)
  expect(await versionOnDisk(join(dir, 'Contents/MacOS/Google Chrome'), macos)).toBe('141.0.7390.55')
})

describe.skipIf(onWindows)('on disk', () => {
  test('links to one program count once, and an old one gives way', async () => {
    const [a, b] = [tempDir(), tempDir()]
    const chromium = file(join(a, 'chromium'), '#!/bin/sh\necho Chromium 140.0.1.2')
    symlinkSync(chromium, join(b, 'chromium'))
    file(join(b, 'microsoft-edge'), '#!/bin/sh\necho Microsoft Edge 140.0.1.2')
    const system = { ...linux, env: { PATH: `${a}:${b}` } }
    const search = { system, configured: '', thorough: true }
    expect((await findInstall({ ...search, tied: { brand: 'Chromium', path: '/gone' } })).path).toBe(chromium)
    file(chromium, '#!/bin/sh\necho Chromium 90.0.1.2')
    expect((await findInstall(search)).path).not.toBe(chromium)
  })

  test('a browser that exits to start afresh, as under an administrator, is waited for on Windows', async () => {
    const exits = file(join(tempDir(), 'chrome'), '#!/bin/sh\nexit 0')
    const debugPort = await serve()
    const ready = async (system) => {
      const spawned = await spawnBrowser(exits, [], join(tempDir(), 'log'), system)
      return spawned.ready(debugPort.port, AbortSignal.timeout(20_000))
    }
    const waiting = ready(windows)
    await expect.poll(() => debugPort.requests.length).toBeGreaterThan(5)
    await expect(ready(macos)).rejects.toThrow(/exited with code 0/)
    debugPort.routes['/json/version'] = (_req, res) => void res.end('{"webSocketDebuggerUrl":"/devtools/browser/a"}')
    expect((await waiting).wsUrl).toContain('/devtools/browser/a')
  })

  test('under WSL a Windows program is refused', async () => {
    const configured = file(join(tempDir(), 'chrome.exe'))
    await expect(findInstall({ system: wsl, configured })).rejects.toThrow(/Windows program.*inside WSL/)
  })
})

test('where preferences are signed, the browser itself turns on session restore, and no tab is left', async () => {
  expect([windows, macos, linux, wsl].map(signsPreferences)).toEqual([true, true, false, false])
  const { wsUrl, pid, profile, tabs } = await strangersBrowser()
  const chrome = await Chrome.connect({ wsUrl, headless: true, nameTab: (targetId) => targetId })
  expect(await turnOnSessionRestore(chrome)).toBe(true)
  expect(await tabs()).toHaveLength(1)
  chrome.send('Browser.close').catch(() => {})
  await expect.poll(() => isAlive(pid)).toBe(false)
  const saved = ['Preferences', 'Secure Preferences'].map((name) => readFileSync(join(profile, 'Default', name)))
  expect(saved.join()).toContain('"restore_on_startup":1')
})

test('a browser with other pages of its own, as Edge has, gains no stray tab', async () => {
  const { wsUrl, tabs } = await strangersBrowser()
  const chrome = await Chrome.connect({ wsUrl, headless: true, nameTab: (targetId) => targetId })
  const openUsher = chrome.openUsher.bind(chrome)
  const opens = vi.spyOn(chrome, 'openUsher').mockImplementation(() => openUsher('chrome://no-such-page/'))
  const usher = new Usher(chrome)
  expect([await usher.call('look'), await usher.call('look')]).toEqual([undefined, undefined])
  expect(opens).toHaveBeenCalledOnce()
  expect(await turnOnSessionRestore(chrome)).toBe(false)
  await expect.poll(tabs).toHaveLength(1)

  const { targetId } = await chrome.openTab()
  const targetInfo = { targetId, type: 'page', title: 'Downloads', url: 'edge://downloads-hub/' }
  chrome.connection.root.emit('Target.targetInfoChanged', { targetInfo })
  await expect.poll(() => chrome.tabs()).toHaveLength(1)
  await chrome.disconnect()
})

test.each([
  ['Control+a', 'Meta+a', 'Control+a'],
  ['Meta+c', 'Meta+c', 'Control+c'],
  ['Control+Shift+Z', 'Meta+Shift+Z', 'Control+Shift+Z'],
  ['Control+y', 'Shift+Meta+z', 'Control+y'],
  ['Control++', 'Meta++', 'Control++'],
  ['Control+Meta+f', 'Control+Meta+f', 'Control+Meta+f'],
  ['Control+Enter', 'Control+Enter', 'Control+Enter'],
  ['Meta+Enter', 'Meta+Enter', 'Control+Enter'],
  ['End', 'Meta+ArrowRight', 'End'],
  ['Control+Shift+ArrowLeft', 'Shift+Alt+ArrowLeft', 'Control+Shift+ArrowLeft'],
  ['Control+Backspace', 'Alt+Backspace', 'Control+Backspace'],
])('in a text box, %s is %s on macOS and %s on Windows', (chord, onMac, elsewhere) => {
  expect([macos, windows].map((system) => localKey(chord, system, true))).toEqual([onMac, elsewhere])
})

test('on macOS End still scrolls a page, and a Control click is not a right click', () => {
  expect(localKey('End', macos, false)).toBe('End')
  expect(localModifiers(['Shift', 'Control'], macos)).toEqual(['Shift', 'Meta'])
})

test('on Windows a file that a scanner holds open is replaced a moment later, in order', async () => {
  const path = file(join(tempDir(), 'endpoint.json'), 'old')
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32')
  const rename = vi.spyOn(fs, 'rename')
  onTestFinished(() => vi.restoreAllMocks())
  const refuse = (_from, _to, done) => done(Object.assign(new Error('held'), { code: 'EPERM' }))
  rename.mockImplementationOnce(refuse)
  await Promise.all([replaceFile(path, 'first'), replaceFile(path, 'second')])
  expect(readFileSync(path, 'utf8')).toBe('second')

  platform.mockReturnValue('linux')
  rename.mockImplementationOnce(refuse)
  await expect(replaceFile(path, 'third')).rejects.toThrow('held')
})

test('a checkout whose path has a space reaches pnpm whole through DSH’s shell on Windows', () => {
  expect(addPlugin('web', 'link:C:\\Ann Li', 'win32').at(-1)).toBe('"link:C:\\Ann Li"')
  expect(addPlugin('web', 'link:/Ann Li', 'darwin').at(-1)).toBe('link:/Ann Li')
})

test("each system's file manager gets the path as one argument", () => {
  const command = (path, os, env = {}) => revealCommand(path, { os, env })
  expect(command('D:\\a, b\\x.md', 'windows')).toEqual(['C:\\Windows\\explorer.exe', '/select,"D:\\a, b\\x.md"'])
  expect(command('/a b/x.md', 'macos')).toEqual(['/usr/bin/open', '-R', '/a b/x.md'])
  expect(command('/a b/x.md', 'linux', { DISPLAY: ':0' })).toEqual(['xdg-open', '/a b'])
  expect(command('/a b/x.md', 'linux')).toBeUndefined()
})

test('only Linux can lack a display', () => {
  expect([windows, macos, linux, wsl].map(hasDisplay)).toEqual([true, true, false, false])
  expect(hasDisplay({ ...wsl, env: { WAYLAND_DISPLAY: 'wayland-0' } })).toBe(true)
})

test('the flags turn nothing off, and the sandbox only for root', () => {
  const options = { profile: 'C:\\a b\\中', port: 9333, headless: false, extraFlags: [] }
  expect(launchFlags(options, windows).join(' ')).not.toMatch(/disable|automation|sandbox|keychain|password|headless/)
  expect(launchFlags(options, windows)).toContain('--user-data-dir=C:\\a b\\中')
  expect(launchFlags(options, { ...linux, isRoot: true })).toContain('--no-sandbox')
  expect(launchFlags(options, { ...macos, isRoot: true })).not.toContain('--no-sandbox')
  expect(launchFlags(options, { ...wsl, env: { WAYLAND_DISPLAY: 'wayland-0' } })).toContain('--ozone-platform=wayland')
  expect(launchFlags({ ...options, isEdge: true }, windows)).toContain('--disable-features=msImplicitSignin')
  expect(() => launchFlags({ ...options, extraFlags: ['--remote-allow-origins=*'] }, linux)).toThrow(/chromeArgs/)
})

test('the browser gets the desktop’s environment, without keys', () => {
  const desktop = { DISPLAY: ':0', GNOME_KEYRING_CONTROL: '/run/keyring', HTTPS_PROXY: 'http://127.0.0.1:7890' }
  expect(withoutSecrets({ ...desktop, DEEPSEEK_API_KEY: 'k', GITHUB_TOKEN: 't', db_password: 'p' })).toEqual(desktop)
})
