// With a real window, under a real window manager, while the person works in another application.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, describe, expect, test } from 'vitest'
import { refOf, serve, sessionOn, startDsh, tabsOf } from '../support/index.js'
import { startDesktop } from './desktop.js'
import { isAlive, openByHand, reaches, start, statusOf } from './helpers.js'

const page = (site) => `<title>Desk</title>
  <button onclick="fetch('/did?trusted=' + event.isTrusted)">Ping</button>
  <button onclick="confirm('Sure?')">Ask</button>
  <button onclick="window.open('/popup')">Tab</button>
  <button onclick="window.open('/popup', '', 'width=400,height=300')">Window</button>
  <button onclick="let n = 0; (function next() { ++n < 30 ? requestAnimationFrame(next) : out.append('Drawn') })()">Draw</button>
  <a href="/linked" target="_blank" onclick="event.stopPropagation()">Link</a>
  <a href="${site.crossUrl('/elsewhere')}" target="_blank">Elsewhere</a>
  <a href="#/route" target="_blank">Route</a>
  <a href="/unwanted" target="_blank" onclick="return false">Cancelled</a>
  <a href="/report" target="_blank">Report</a>
  <a href="/plain">Plain</a>
  <label>Name <input></label> <label>File <input type="file"></label>
  <label>Size <select><option>S<option>M</select></label>
  <span draggable="true" role="button">Card</span> <button ondragover="return false">Lane</button>
  <iframe src="${site.crossUrl('/frame')}"></iframe><p id="out" style="height: 2000px"></p>`

describe.runIf(process.platform === 'linux')('on a desktop', () => {
  let desktop, dsh, site, workspace, chat
  const lastRequest = (path) => site.requests.findLast((request) => request.path === path)

  beforeAll(async () => {
    desktop = await startDesktop()
    site = await serve({
      '/': () => page(site),
      '/frame': '<a href="/framed" target="_blank">Framed</a>',
      '/popup': '<p>Opener: <script>document.write(opener.document.title)</script></p><button>Inside</button>',
      '/report': (_req, res) =>
        void res.writeHead(200, { 'content-disposition': 'attachment; filename=r.txt' }).end('r'),
      '/cookies': (_req, res) => {
        res.setHeader('set-cookie', ['strict=1; SameSite=Strict', 'lax=1; SameSite=Lax'])
        return 'Set'
      },
      '*': (req) => `At ${req.url}`,
    })
    const settings = { headless: 'never', confirm: 'never', allowEvaluate: true, allowCdp: true, allowExtract: true }
    dsh = await startDsh({ settings, env: desktop.env })
    dsh.model.onSideRequest = () => 'Extracted'
    workspace = await dsh.workspace()
    writeFileSync(join(workspace.path, 'note.txt'), 'note')
    chat = await workspace.chat()
  })

  async function leaveInFront() {
    const { port } = await statusOf(chat)
    const { id } = (await tabsOf(chat)).find(({ url }) => url === site.url())
    await fetch(`http://127.0.0.1:${port}/json/activate/${id}`)
  }

  async function quietly(tool, args) {
    const shown = await desktop.shownWindows()
    const text = await chat.call(tool, args)
    const call = `${tool} ${JSON.stringify(args)}`
    expect(await desktop.takeThefts(), call).toEqual([])
    expect(await desktop.shownWindows(), call).toBeLessThanOrEqual(shown)
    return text
  }

  test('the model starts the browser minimised, and its pages still draw', async () => {
    await quietly('navigate', { url: site.crossUrl('/cookies') })
    expect(await desktop.isMinimised()).toBe(true)
    await quietly('navigate', { url: site.url() })
    await quietly('click', { name: 'Draw' })
    await quietly('wait', { text: 'Drawn' })
  })

  describe.each([
    ['minimised', true],
    ['behind another application', false],
  ])('%s, in a tab that the person left in front', (_name, minimise) => {
    async function leave() {
      await leaveInFront()
      await desktop.leaveBrowser({ minimise })
    }

    test('no tool raises the window', async () => {
      await leave()
      const used = new Set()
      const use = (tool, args) => quietly(tool, args).finally(() => used.add(tool))
      await use('navigate', { url: site.url() })
      const snapshot = await use('snapshot')
      await use('click', { name: 'Ping' })
      expect(lastRequest('/did').query).toEqual({ trusted: 'true' })
      await use('click', { name: 'Name', count: 2 })
      await use('click', { name: 'Lane', button: 'right' })
      await use('hover', { name: 'Ping' })
      await use('type', { name: 'Name', text: '张三' })
      await use('type', { name: 'Size', text: 'M' })
      await use('click', { name: 'Size' })
      await use('press', { key: 'Escape' })
      await use('upload', { name: 'File', paths: ['note.txt'] })
      await use('drag', { ref: refOf(snapshot, 'button "Card"'), to: refOf(snapshot, 'button "Lane"') })
      await use('click', { name: 'Ask' })
      await use('dialog', { accept: true })
      await use('scroll', { direction: 'down' })
      await use('screenshot', { fullPage: true })
      await use('get_text')
      await use('logs')
      await use('evaluate', { expression: 'document.title' })
      await use('cdp', { method: 'Page.getLayoutMetrics' })
      await use('extract', { instruction: 'The title' })
      await use('steps', { steps: [{ tool: 'click', name: 'Plain' }] })
      for (const tool of ['back', 'forward', 'back', 'reload', 'wait']) await use(tool)
      const [, home] = (await use('list_tabs')).match(/(t\d+) .*\(current\)/)
      await use('open_tab', { url: site.url('/second') })
      await use('close_tab')
      await use('select_tab', { tab: home })
      await use('navigate', { url: site.url() })
      await use('click', { name: 'Ping' })
      await use('save_skill', { name: 'ping', description: 'Pings', steps: 'Press Ping.' })
      await use('run_skill', { name: 'ping' })
      chat.onQuestion(({ options }) => options[0].label)
      await use('handoff', { reason: 'Look' })

      const offered = chat.requests
        .at(-1)
        .tools.flatMap((tool) => /^workspace_browser_(.*)/.exec(tool.function.name)?.[1] ?? [])
      expect(offered.filter((tool) => !used.has(tool))).toEqual(['close'])
      expect(await desktop.isMinimised()).toBe(minimise)
      expect(minimise || (await desktop.appIsOnTop())).toBe(true)
    })

    test('links open their tabs in the background, as the requests that they would have been', async () => {
      await leave()
      for (const [args, shows] of [
        [{ name: 'Link' }, 'At /linked'],
        [{ name: 'Elsewhere' }, 'At /elsewhere'],
        [{ name: 'Framed' }, 'At /framed'],
        [{ name: 'Route' }, '#/route'],
        [{ name: 'Plain', button: 'middle' }, 'At /plain'],
      ]) {
        expect(await quietly('click', args)).toContain(shows)
        await quietly('close_tab')
      }
      expect(lastRequest('/linked').headers).toMatchObject({ referer: site.url(), 'sec-fetch-site': 'same-origin' })
      expect(lastRequest('/elsewhere').headers).toMatchObject({ cookie: 'lax=1', 'sec-fetch-site': 'cross-site' })
      expect(await quietly('click', { name: 'Report' })).toMatch(/r( \(\d\))?\.txt/)
      await quietly('click', { name: 'Cancelled' })
      expect(lastRequest('/unwanted')).toBeUndefined()
      expect((await tabsOf(chat)).filter(({ url }) => url.startsWith('http'))).toHaveLength(1)
    })

    test.each(['Window', 'Tab'])('window.open of a %s keeps its opener, and the focus goes back', async (name) => {
      await leave()
      expect(await chat.call('click', { name })).toContain('Opener: Desk')
      await expect.poll(desktop.appHasFocus).toBe(true)
      console.info(`The browser had the focus for ${await desktop.takeThefts()} ms.`)
      expect(await desktop.isMinimised()).toBe(minimise || name === 'Tab')
      await quietly('click', { name: 'Inside' })
      await quietly('close_tab')
    })
  })

  test('a window that the person is using is not put away, and their own tab is left alone', async () => {
    const own = await openByHand(chat, site.url('/own'))
    await own.send('Emulation.setEmulatedMedia', { features: [{ name: 'prefers-color-scheme', value: 'dark' }] })
    await desktop.xdotool('windowactivate', '--sync', await desktop.browserWindow())
    await own.send('Page.enable')
    const answer = own.evaluate('confirm("Mine?")')
    await chat.call('click', { name: 'Ping' })
    await expect.poll(() => chat.call('list_tabs')).toMatch(/own.*dialog open/)
    await own.send('Page.handleJavaScriptDialog', { accept: true })
    expect(await answer).toBe(true)

    await chat.call('click', { name: 'Tab' })
    await chat.call('close_tab')
    expect(await desktop.isMinimised()).toBe(false)
    await leaveInFront()
    await expect.poll(() => own.evaluate('document.visibilityState')).toBe('hidden')
    expect(await own.evaluate('matchMedia("(prefers-color-scheme: dark)").matches')).toBe(true)
  })

  test('closing is quiet too; the person’s start shows a window, and closing that keeps it closed', async () => {
    await desktop.leaveBrowser({ minimise: true })
    await quietly('close')

    const { pid } = await start(chat)
    await expect.poll(desktop.appHasFocus).toBe(false)
    await chat.call('navigate', { url: site.crossUrl('/cookies') })
    const waiting = chat.fail('wait', { text: 'Never there' })
    await sessionOn(chat, '/cookies')
    await desktop.xdotool('key', 'alt+F4')
    expect(await waiting).toMatch(/^(browser-not-running|tab-not-found):/)
    await reaches(chat, 'stopped')
    await expect.poll(() => isAlive(pid)).toBe(false)
    expect(await chat.fail('navigate', { url: site.url() })).toMatch(/^browser-not-running: the person/)

    await start(chat)
    await chat.call('navigate', { url: site.crossUrl('/after') })
    expect(lastRequest('/after').headers.cookie).toBe('strict=1; lax=1')
  })
})
