import { existsSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, beforeAll, describe, expect, test } from 'vitest'
import { processesUsing, serve, sessionOn, startDsh, tabsOf, tempDir } from '../support/index.js'
import {
  closeByHand,
  fakeBrowser,
  gatedBrowser,
  homeOf,
  isAlive,
  LOGIN_ROUTES,
  onWindows,
  reaches,
  SIGNED_IN,
  SIGNED_OUT,
  start,
  statusOf,
  stop,
  strangersBrowser,
} from './helpers.js'

const USUAL = { chromePath: '', userDataDir: '', debugPort: 0, chromeCrossOrigin: false }
let dsh, site, me
const used = []

beforeAll(async () => {
  dsh = await startDsh()
  site = await serve(LOGIN_ROUTES)
  me = { url: site.url('/me') }
})

afterEach(async () => {
  await Promise.all(used.splice(0).map(stop))
  await dsh.setSettings(USUAL)
})

async function chatIn(name) {
  const workspace = await dsh.workspace(name)
  const chat = Object.assign(await workspace.chat(), { workspace })
  used.push(chat)
  return chat
}

test('nothing is written or started until the browser is used, and then only what is private or ignored', async () => {
  const chat = await chatIn('storage 我的 项目')
  const root = chat.workspace.path
  writeFileSync(join(root, '.gitignore'), 'dist\r\nnode_modules')
  expect(await statusOf(chat)).toMatchObject({ state: 'stopped', pid: null, port: null })
  expect(await chat.fail('snapshot')).toMatch(/^browser-not-running:/)
  expect([homeOf(dsh, 'storage'), readdirSync(root)]).toEqual([undefined, ['.gitignore']])

  await chat.call('navigate', me)
  await chat.call('close')
  await chat.call('navigate', me)
  const home = homeOf(dsh, 'storage')
  expect(readdirSync(home)).toEqual(expect.arrayContaining(['chrome-profile', 'endpoint.json']))
  if (!onWindows) expect(statSync(home).mode & 0o777).toBe(0o700)
  expect(readFileSync(join(root, '.gitignore'), 'utf8')).toBe('dist\r\nnode_modules\r\n.workspace-browser/\r\n')
  expect(readFileSync(join(root, '.workspace-browser/.gitignore'), 'utf8')).toBe('*\n')

  const page = await sessionOn(chat, '/me')
  expect(await page.evaluate('[navigator.webdriver, innerWidth]')).toEqual([false, 1280])
})

test('logins outlast a stop, old tabs do not, and deleting the data signs out', async () => {
  const chat = await chatIn('logins')
  await chat.call('navigate', { url: site.url('/sign-in') })
  const { pid } = await statusOf(chat)
  await stop(chat)
  expect(isAlive(pid)).toBe(false)

  await start(chat)
  expect((await tabsOf(chat)).map(({ url }) => url)).toEqual(['about:blank'])
  expect(await chat.call('navigate', me)).toContain(SIGNED_IN)
  expect(existsSync(join(chat.workspace.path, '.gitignore'))).toBe(false)

  await dsh.route(chat, 'POST /data/delete')
  expect(existsSync(join(homeOf(dsh, 'logins'), 'chrome-profile'))).toBe(false)
  expect(await chat.call('navigate', me)).toContain(SIGNED_OUT)
})

test('a first login outlasts the person closing the window', async () => {
  const chat = await chatIn('closed')
  await chat.call('navigate', { url: site.url('/sign-in') })
  await closeByHand(chat, await tabsOf(chat))
  await reaches(chat, 'stopped')
  await start(chat)
  expect(await chat.call('navigate', me)).toContain(SIGNED_IN)
})

test('starts at once make one browser, which stays closed once the person has stopped it', async () => {
  const chat = await chatIn('once')
  const other = await chat.workspace.chat()
  const [first, second] = await Promise.all([start(chat), start(chat), other.call('navigate', me)])
  expect(second.pid).toBe(first.pid)
  expect(await tabsOf(chat)).toHaveLength(2)

  await stop(chat)
  for (const tool of ['navigate', 'open_tab']) {
    expect(await other.fail(tool, me)).toMatch(/^browser-not-running: the person closed/)
  }
  expect(await statusOf(chat)).toMatchObject({ state: 'stopped', closedByPerson: true })
  await start(chat)
  await other.call('navigate', me)
})

test('a workspace that is deleted, cannot be written to or links outside still browses, and is left so', async () => {
  const chat = await chatIn('fragile')
  const { path } = chat.workspace
  const local = join(path, '.workspace-browser')
  const outside = tempDir('outside')
  symlinkSync(outside, local, 'junction')
  await chat.call('navigate', me)
  expect(await chat.fail('screenshot')).toMatch(/^file-error: .*out of the workspace/)
  expect(readdirSync(outside)).toEqual([])

  // Root may write anywhere, so a file in the folder's place stands for a read-only workspace.
  rmSync(local)
  writeFileSync(local, '')
  expect(await chat.fail('screenshot')).toMatch(/^file-error:/)

  rmSync(path, { recursive: true })
  expect(await chat.fail('screenshot')).toMatch(/^file-error: .*still exists/)
  expect(await chat.call('snapshot')).toContain(SIGNED_OUT)
  expect(existsSync(path)).toBe(false)
})

describe('settings', () => {
  test('a relative userDataDir is in the workspace but not in git, and a change asks for a restart', async () => {
    await dsh.setSettings({ userDataDir: 'my profile', chromeCrossOrigin: true })
    const chat = await chatIn('relative')
    const { pid, restartNeeded } = await start(chat)
    const profile = join(chat.workspace.path, 'my profile')
    expect(readdirSync(profile)).toEqual(expect.arrayContaining(['.gitignore', 'Default']))
    expect(processesUsing('--disable-site-isolation-trials')).toContain(pid)
    await dsh.setSettings(USUAL)
    expect([restartNeeded, (await statusOf(chat)).restartNeeded]).toEqual([false, true])
  })

  test('a profile of the person’s is not launched while in use, nor deleted', async () => {
    const stranger = await strangersBrowser()
    await dsh.setSettings({ userDataDir: stranger.profile })
    const chat = await chatIn('foreign')
    expect(await chat.fail('navigate', me)).toMatch(/^chrome-launch-failed: .*in use/)
    await expect(dsh.route(chat, 'POST /data/delete')).rejects.toThrow(/not created by this plugin/)
    expect(await stranger.tabs()).toHaveLength(1)
  })

  test('debugPort attaches to a browser that runs there, and never closes it', async () => {
    const stranger = await strangersBrowser()
    await dsh.setSettings({ debugPort: stranger.port })
    const chat = await chatIn('attached')
    await chat.call('navigate', me)
    expect(await statusOf(chat)).toMatchObject({ state: 'running', attached: true, port: stranger.port })
    expect(await chat.call('close')).toContain('stays open')
    await start(chat)
    await stop(chat)
    expect((await statusOf(chat)).state).toBe('stopped')
    expect(await stranger.tabs()).toHaveLength(2)
  })

  test('a debugPort that something else holds is named', async () => {
    await dsh.setSettings({ debugPort: site.port })
    const chat = await chatIn('taken')
    expect(await chat.fail('navigate', me)).toMatch(`chrome-launch-failed: port ${site.port} is taken`)
  })
})

describe.skipIf(onWindows)('a start that goes wrong', () => {
  test('a bad chromePath is named before any start, and mending it is enough', async () => {
    const chat = await chatIn('badpath')
    const notAProgram = join(tempDir(), 'chrome.txt')
    writeFileSync(notAProgram, '')
    for (const chromePath of ['/nowhere/chrome', tempDir(), notAProgram]) {
      await dsh.setSettings({ chromePath })
      expect((await statusOf(chat)).problem.message).toContain(chromePath)
      expect(await chat.fail('navigate', me)).toMatch(/^chrome-not-installed:/)
    }
    await dsh.setSettings(USUAL)
    await chat.call('navigate', me)
    expect((await statusOf(chat)).problem).toBeUndefined()
  })

  test('a browser that exits at once fails with what it printed', async () => {
    await dsh.setSettings({
      chromePath: fakeBrowser('echo "libnss3.so: missing, key=$DEEPSEEK_API_KEY." >&2; exit 127'),
    })
    const chat = await chatIn('exits')
    expect(await chat.fail('navigate', me)).toMatch(/^chrome-launch-failed: .*code 127.*libnss3.so: missing, key=\./)
    expect(await statusOf(chat)).toMatchObject({ state: 'failed', problem: { code: 'chrome-launch-failed' } })
  })

  test('a browser that is killed, stopped or cancelled while it starts leaves nothing behind', async () => {
    const browser = gatedBrowser()
    await dsh.setSettings({ chromePath: browser.path })
    const chat = await chatIn('starting')
    const waiting = async () => {
      const pid = await browser.waitingPid()
      expect((await statusOf(chat)).state).toBe('starting')
      return pid
    }

    const killed = chat.fail('navigate', me)
    process.kill(await waiting(), 'SIGKILL')
    expect(await killed).toMatch(/^chrome-launch-failed: .*SIGKILL/)

    const stopped = chat.fail('navigate', me)
    await waiting()
    await stop(chat)
    expect(await stopped).toMatch(/^browser-not-running:/)
    await expect.poll(browser.pids).toEqual([])

    const launched = start(chat)
    await waiting()
    const cancelled = chat.attempt('navigate', me)
    await chat.announced()
    await chat.cancel()
    await cancelled
    browser.open()
    const { pid } = await launched
    await chat.call('navigate', me)
    expect((await statusOf(chat)).pid).toBe(pid)
  })

  test('another brand is refused the profile, whose logins it would lose', async () => {
    const [chromium, edge] = ['chromium', 'microsoft-edge'].map((name) => fakeBrowser('exec "$CHROME" "$@"', name))
    await dsh.setSettings({ chromePath: chromium })
    const chat = await chatIn('brand')
    await chat.call('navigate', { url: site.url('/sign-in') })
    await chat.call('close')
    await dsh.setSettings({ chromePath: edge })
    expect(await chat.fail('navigate', me)).toMatch(/saved by Chromium.*would lose them/)
    await dsh.setSettings({ chromePath: chromium })
    expect(await chat.call('navigate', me)).toContain(SIGNED_IN)
  })

  test('locks that a killed host and browser left do not count', async () => {
    const chat = await chatIn('stale')
    const { pid } = await start(chat)
    process.kill(pid, 'SIGKILL')
    await reaches(chat, 'stopped')
    const home = homeOf(dsh, 'stale')
    const lock = join(home, 'chrome-profile/SingletonLock')
    writeFileSync(join(home, 'launch.lock'), String(pid))
    rmSync(lock)
    symlinkSync(`an-earlier-container-${pid}`, lock)
    await chat.call('navigate', me)
  })
})

describe.runIf(process.platform === 'linux')('on a bare Linux machine', () => {
  test('with its display gone it runs headless, and with no UTF-8 locale it reads Chinese file names', async () => {
    const env = { DISPLAY: join(tempDir(), 'gone:0'), LC_ALL: 'zh_CN.GB18030', LANGUAGE: undefined }
    const bare = await startDsh({ settings: { headless: 'auto', confirm: 'never' }, env })
    const chat = await bare.chat()
    await chat.call('navigate', me)
    expect(await statusOf(chat)).toMatchObject({ state: 'running', headless: true })
    const home = join(bare.home, 'workspace-browser/_ungrouped')
    expect(existsSync(join(home, 'chrome-profile'))).toBe(true)

    writeFileSync(join(home, 'files/报表.csv'), '1,2')
    const field =
      '<input type="file" aria-label="File" onchange="files[0].text().then((text) => fetch(\'/got?\' + text))">'
    await chat.call('navigate', { url: site.page(field) })
    await chat.call('upload', { name: 'File', paths: ['报表.csv'] })
    await expect.poll(() => site.requests.at(-1).url).toBe('/got?1,2')

    await chat.call('close')
    await bare.setSettings({ headless: 'never' })
    expect(await chat.fail('navigate', me)).toMatch(/no display: set headless to auto/)
    await bare.stop()
  })

  test.skipIf(existsSync('/opt/google/chrome'))('no browser, an old one and two alike are each explained', async () => {
    const [a, b] = [tempDir(), tempDir()]
    const home = tempDir('home')
    await (await startDsh({ home })).stop()
    const bare = await startDsh({ home, env: { PATH: `${a}:${b}`, CHROME_PATH: undefined } })
    const chat = await bare.chat()
    expect((await statusOf(chat)).problem.code).toBe('chrome-not-installed')
    expect(await chat.fail('navigate', me)).toMatch(/^chrome-not-installed: no Chrome/)

    const install = (dir, version) => symlinkSync(fakeBrowser(`echo Chromium ${version}`), join(dir, 'chromium'))
    install(a, '96.0.4664.45')
    expect(await chat.fail('navigate', me)).toMatch(/^chrome-version-unsupported: .*96\.0/)

    rmSync(join(a, 'chromium'))
    for (const dir of [a, b]) install(dir, '140.0.1.2')
    expect(await chat.fail('navigate', me)).toMatch(/^chrome-ambiguous:/)
    expect((await statusOf(chat)).problem.candidates).toHaveLength(2)
    rmSync(join(a, 'chromium'))
    expect((await statusOf(chat)).problem).toBeUndefined()
    await bare.stop()
  })
})
