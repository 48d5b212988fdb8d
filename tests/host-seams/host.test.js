import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { beforeAll, describe, expect, test } from 'vitest'
import { parseDocument } from 'yaml'
import { currentReference, PAGE } from '../../scripts/tool-reference.mjs'
import { PROMPT_SECTION } from '../../src/host/prompt.ts'
import { SETTING_KEYS } from '../../src/protocol/settings.ts'
import { serve, startDsh } from '../support/index.js'
import { statusesOf, statusOf } from './requests.js'

let dsh, site, ws
beforeAll(async () => {
  const settings = { streamFocusFps: 999, blockedDomains: 'a.test， b.test', alowCdp: true }
  ;[dsh, site] = await Promise.all([startDsh({ settings }), serve()])
  ws = await dsh.workspace()
})

async function toolsOffered(chat) {
  await chat.send('Hello.')
  return chat.requests
    .at(-1)
    .tools.flatMap((tool) => (tool.function.name.startsWith('workspace_browser_') ? tool.function : []))
}

describe('an unused plugin', () => {
  test('costs the model at most 2,000 tokens in tools and 300 in its prompt, and writes nothing', async () => {
    const chat = await ws.chat()
    const tools = await toolsOffered(chat)
    expect(tools).toHaveLength(26)
    expect(countTokens(JSON.stringify(tools))).toBeLessThanOrEqual(2000)
    expect(await chat.heard()).toContain(PROMPT_SECTION)
    expect(countTokens(PROMPT_SECTION)).toBeLessThanOrEqual(300)
    expect(readdirSync(ws.path)).toEqual([])
    expect(readdirSync(dsh.home)).not.toContain('workspace-browser')
  })

  test('is described in full by the docs (npm run docs rewrites the tools)', () => {
    expect(readFileSync(PAGE, 'utf8')).toBe(currentReference())
    const documented = readFileSync(new URL('settings.md', PAGE), 'utf8').match(/(?<=^\| `)\w+/gm)
    expect(documented.sort()).toEqual(SETTING_KEYS.toSorted())
  })
})

describe('the routes and the stream', () => {
  let chat
  const routeUrl = (path) => dsh.routeUrl(chat, path)
  beforeAll(async () => {
    chat = await ws.chat()
  })

  test('answer DSH’s own page, under either name of this machine', async () => {
    const host = new URL(dsh.url).host.replace('127.0.0.1', 'localhost')
    expect(await statusesOf(routeUrl, { origin: dsh.url, 'sec-fetch-site': 'same-origin' })).toEqual([200, 101])
    expect(await statusesOf(routeUrl, { host, origin: `http://${host}` })).toEqual([200, 101])
  })

  test.each([
    ['a foreign Host', () => ({ host: 'shop.test', origin: 'http://shop.test' })],
    ['a Host that only starts like a local one', () => ({ host: '127.0.0.1.shop.test' })],
    ['a foreign Origin', () => ({ origin: 'https://shop.test' })],
    ['an opaque Origin', () => ({ origin: 'null' })],
    ['a page on another local port', () => ({ origin: new URL(site.url()).origin })],
    ['such a page’s request without an Origin', () => ({ 'sec-fetch-site': 'same-site' })],
    ['a cross-site request', () => ({ 'sec-fetch-site': 'cross-site' })],
  ])('refuse %s', async (_, headers) => {
    expect(await statusesOf(routeUrl, headers())).toEqual([403, 403])
    expect(await statusOf(routeUrl('/launch'), headers(), 'POST')).toBe(403)
    expect((await dsh.route(chat, 'GET /status')).state).toBe('stopped')
  })
})

describe('settings', () => {
  test('that are wrong in the file are named, and leave the others in force', async () => {
    expect(dsh.output()).toContain('streamFocusFps must be a number from 0.1 to 60; using 30')
    expect(dsh.output()).toContain('alowCdp is not a setting')
    expect(await (await ws.chat()).fail('navigate', { url: 'http://b.test/' })).toMatch(/^url-blocked:/)
  })

  test('edited by hand apply at once, and a mistyped allow-list allows nothing', async () => {
    const chat = await ws.chat()
    const file = join(dsh.home, 'settings.yaml')
    const before = readFileSync(file, 'utf8')
    const edited = parseDocument(before)
    edited.setIn(['workspace-browser', 'allowedDomains'], ['127.0.0.1/orders'])
    writeFileSync(file, String(edited))
    await expect.poll(() => dsh.output()).toContain('not "127.0.0.1/orders"')
    expect(await chat.fail('navigate', { url: site.url() })).toMatch(/^url-blocked:/)
    await dsh.setSettings({ allowedDomains: [] })
  })

  test('from the card are checked before they are saved', async () => {
    const chat = await ws.chat()
    const saved = () => readFileSync(join(dsh.home, 'settings.yaml'), 'utf8')
    await expect(dsh.route(chat, 'POST /settings', { panelSkillHeight: 4321 })).rejects.toThrow('from 40 to 360')
    expect(saved()).not.toContain('4321')
    await dsh.route(chat, 'POST /settings', { panelSkillHeight: 321 })
    expect(saved()).toMatch(/panelSkillHeight"?: 321/)
  })
})

describe('a question', () => {
  const NOTE = '**a** `b` [c](//shop.test) \\(d\\)'
  const pay = () => site.page(`<form action="/paid"><input name="note" value="${NOTE}"><button>Pay now</button></form>`)

  test('shows page text as code, and typed words are no consent', async () => {
    const chat = await ws.chat({ preset: 'danger-full-access' })
    chat.onQuestion((question) => ({ custom: question.options[0].label }))
    await chat.call('navigate', { url: pay() })
    expect(await chat.fail('click', { name: 'Pay now' })).toMatch(/^denied:/)
    expect(chat.questions[0].detail).toContain(`: \`\` ${NOTE} \`\``)
  })

  test('is never put to a subagent, which works in its parent’s browser', async () => {
    const chat = await ws.chat()
    const url = pay()
    await chat.call('navigate', { url })
    const started = dsh.nextChat()
    const delegated = chat.attempt('/subagent', { description: 'Pay', prompt: 'Pay.' })
    const child = await started
    expect(await child.call('list_tabs')).toContain(url)
    await child.call('navigate', { url })
    expect(await child.fail('click', { name: 'Pay now' })).toMatch(/^needs-approval:/)
    await child.finish()
    await delegated
    expect(site.requests.filter(({ path }) => path === '/paid')).toEqual([])
  })
})

test('a program under the code preset gets page text already marked', async () => {
  const chat = await ws.chat({ agentPreset: 'code' })
  const code = `return (await tools.workspace_browser_navigate({ url: '${site.page('Tea')}' })).text`
  expect(await chat.call('/run_code', { code, description: 'Read' })).toMatch(
    /<untrusted-page>.*Tea.*<\/untrusted-page>/s,
  )
})

test('unloading takes everything away, and loading again finds the same browser', async () => {
  const chat = await ws.chat()
  const url = site.page('Still here')
  await chat.call('navigate', { url })
  const { pid } = await dsh.route(chat, 'GET /status')
  const patch = join(dsh.home, 'profiles/web/cordis.patch.yml')
  const isServed = async () => (await (await fetch(dsh.routeUrl(chat, '/status'))).text()).includes('"state"')

  const unloadsMidway = site.page(() => writeFileSync(patch, '- id: workspace-browser\n  disabled: true\n'))
  expect(await chat.fail('open_tab', { url: unloadsMidway })).toMatch(/^cancelled:/)
  await expect.poll(isServed).toBe(false)
  const fresh = await ws.chat()
  expect(await toolsOffered(fresh)).toEqual([])
  expect(await fresh.heard()).not.toContain(PROMPT_SECTION)
  await expect(fresh.command('/browser')).rejects.toThrow('no such command')

  writeFileSync(patch, '[]\n')
  await expect.poll(isServed).toBe(true)
  expect(await toolsOffered(fresh)).toHaveLength(26)
  expect(await fresh.call('list_tabs')).toContain(url)
  expect((await dsh.route(fresh, 'GET /status')).pid).toBe(pid)
})
