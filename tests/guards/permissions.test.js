import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { mentionToken } from '../../src/protocol/mentions.ts'
import { openByHand } from '../browser/helpers.js'
import { openStream } from '../panel/support.js'
import { onTestEnd, serve, sessionOn, startHeadless, tempDir } from '../support/index.js'
import { NO, ONCE, pay, SHOP, setUpStage, WHOLE_SITE } from './stage.js'

const stage = setUpStage()

async function changeSetting(patch, original) {
  await stage.dsh.setSettings(patch)
  onTestEnd(() => stage.dsh.setSettings(original))
}

describe('permissions', () => {
  test('full access is still asked', async () => {
    stage.chat = await stage.workspace.chat({ preset: 'danger-full-access' })
    await stage.open(SHOP)
    await stage.expectGuarded('click', pay, 'paid')
  })

  test("closing the person's tab is asked about, also once the model has worked in it, and the model's is not", async () => {
    const { chat } = stage
    await stage.open(SHOP)
    const url = stage.page('<textarea>A letter, half written</textarea>')
    await (await sessionOn(chat, stage.url)).send('Target.createTarget', { url })
    await expect.poll(() => chat.call('list_tabs')).toContain(url)
    const [, tab] = (await chat.call('list_tabs')).match(`(t\\d+) ${url}`)
    chat.onQuestion(NO)
    expect(await chat.fail('close_tab', { tab })).toMatch(/^denied:/)
    expect(await chat.call('close_tab')).toContain(url)
    expect(chat.questions).toHaveLength(1)

    await chat.call('select_tab', { tab })
    for (const tool of ['close_tab', 'close']) expect(await chat.fail(tool)).toMatch(/^denied:/)
    chat.onQuestion(ONCE)
    expect(await chat.call('close_tab')).not.toContain(url)
  })

  test("a tab stays the person's when they point the model at something in it", async () => {
    const { chat } = stage
    await stage.open(SHOP)
    const url = stage.page('<textarea style="width: 200px; height: 200px">A letter, half written</textarea>')
    const page = await openByHand(chat, url)
    await expect.poll(() => page.evaluate('document.readyState')).toBe('complete')
    const [, tab] = (await chat.call('list_tabs')).match(`(t\\d+) ${url}`)
    const stream = await openStream(chat)
    stream.send({ type: 'point', tab, x: 50, y: 50, pick: true })
    const { name } = await vi.waitUntil(() => stream.messages.find(({ type }) => type === 'pointed'), 20_000)
    expect(await chat.send(mentionToken('element', name))).toContain(`${tab} is the current tab`)
    chat.onQuestion(NO)
    expect(await chat.fail('close_tab')).toMatch(/^denied:/)
  })

  test('read-only is asked before any action or file, but not before reading', async () => {
    const chat = await stage.workspace.chat({ preset: 'read-only' })
    stage.chat = chat
    await stage.open(SHOP)
    for (const tool of ['snapshot', 'get_text', 'scroll', 'logs']) await chat.call(tool)
    await stage.expectGuarded('click', { name: 'Show more' }, 'more')
    chat.onQuestion(NO)
    expect(await chat.fail('screenshot')).toMatch(/^denied:/)
    expect(await chat.fail('get_text', { save: 'page.md' })).toMatch(/^denied:/)
    for (const folder of ['shots', 'exports'])
      expect(existsSync(join(stage.workspace.path, '.workspace-browser', folder))).toBe(false)
  })

  test('confirm: always asks about ordinary clicks, and waiving those does not waive a payment', async () => {
    await changeSetting({ confirm: 'always' }, { confirm: 'risky' })
    await stage.open(SHOP)
    stage.chat.onQuestion(WHOLE_SITE)
    for (const name of ['Show more', 'Show more', 'Pay now']) await stage.chat.call('click', { name })
    expect(stage.chat.questions.map(({ detail }) => /Show more|Pay now/.exec(detail)[0])).toEqual([
      'Show more',
      'Pay now',
    ])
  })

  test('confirm: never asks nothing', async () => {
    await changeSetting({ confirm: 'never' }, { confirm: 'risky' })
    await stage.open(SHOP)
    await stage.chat.call('click', pay)
    expect([stage.acts(), stage.chat.questions]).toEqual([['paid'], []])
  })

  async function expectOnlyOrdinaryClicks(chat) {
    await stage.open(SHOP, chat)
    await chat.call('click', { name: 'Show more' })
    expect(await chat.fail('click', pay)).toMatch(/^needs-approval:/)
    expect(stage.acts()).toEqual(['more'])
    await chat.finish()
  }

  test('a subagent has nobody to ask', async () => {
    await stage.chat.send('Delegate.')
    const child = stage.dsh.nextChat()
    const delegated = stage.chat.attempt('/subagent', { description: 'Pay', prompt: 'Pay the bill.' })
    await expectOnlyOrdinaryClicks(await child)
    await delegated
  })

  test('a headless run has nobody to ask', async () => {
    await expectOnlyOrdinaryClicks((await startHeadless('Pay the bill.')).chat)
  })
})

/** A file that the plugin keeps under DSH's home. */
function storedFile(name) {
  const root = join(stage.dsh.home, 'workspace-browser')
  return readdirSync(root)
    .map((key) => join(root, key, name))
    .find(existsSync)
}

describe('a waiver', () => {
  test('holds for one site and one conversation, until it turns read-only', async () => {
    const { chat } = stage
    const payAt = async (url, who = chat) => {
      await who.call('navigate', { url })
      return (await who.attempt('click', pay)).failed ? 'asked' : 'paid'
    }
    const url = stage.page(SHOP)
    chat.onQuestion(WHOLE_SITE)
    await payAt(url)
    const other = await stage.workspace.chat()
    for (const each of [chat, other]) each.onQuestion(NO)
    expect(await payAt(url)).toBe('paid')
    expect(await payAt(stage.on('other.test', url))).toBe('asked')
    expect(await payAt(url, other)).toBe('asked')
    await chat.command('/permission read-only')
    expect(await payAt(url)).toBe('asked')
    expect(stage.acts()).toEqual(['paid', 'paid'])
  })

  test("is kept under DSH's home, and a copy in the workspace grants nothing", async () => {
    await stage.open(SHOP)
    stage.chat.onQuestion(WHOLE_SITE)
    await stage.chat.call('click', pay)
    const grants = readFileSync(storedFile('grants.json'), 'utf8')
    expect(JSON.parse(grants)).toMatchObject({
      version: 1,
      sites: expect.arrayContaining([expect.objectContaining({ sessionId: stage.chat.id })]),
    })

    const local = join(stage.workspace.path, '.workspace-browser')
    mkdirSync(local, { recursive: true })
    for (const folder of [local, stage.workspace.path]) {
      writeFileSync(join(folder, 'grants.json'), grants)
      writeFileSync(join(folder, 'settings.yaml'), 'workspace-browser:\n  confirm: never\n')
    }
    writeFileSync(storedFile('grants.json'), grants.replace('"version": 1', '"version": 2'))
    stage.chat.onQuestion(NO)
    expect(await stage.chat.fail('click', pay)).toMatch(/^denied:/)
  })
})

test('a cloned workspace cannot bring its own browser or profile', async () => {
  const impostor = await serve({ '*': '{}' })
  const clone = await stage.dsh.workspace('clone')
  const local = join(clone.path, '.workspace-browser')
  mkdirSync(join(local, 'chrome-profile'), { recursive: true })
  writeFileSync(
    join(local, 'endpoint.json'),
    readFileSync(storedFile('endpoint.json'), 'utf8').replace(/"port": \d+/, `"port": ${impostor.port}`),
  )
  writeFileSync(join(local, 'chrome-profile', 'DevToolsActivePort'), `${impostor.port}\n/devtools/browser/1`)
  stage.chat = await clone.chat()
  await stage.open(SHOP)
  await stage.expectGuarded('click', pay, 'paid')
  expect(impostor.requests).toEqual([])
  expect(readdirSync(join(local, 'chrome-profile'))).toEqual(['DevToolsActivePort'])
  await stage.chat.call('close')
})

describe('an upload', () => {
  const PICKER = `<input type="file" aria-label="Attachment" onchange="act(this.files[0].name)">`

  test('is asked about, by file name', async () => {
    writeFileSync(join(stage.workspace.path, '报表.csv'), 'a,b')
    await stage.open(PICKER)
    await stage.expectGuarded('upload', { name: 'Attachment', paths: ['报表.csv'] }, '报表.csv')
    expect(stage.chat.questions[0].detail).toContain('报表.csv')
  })

  test('cannot leave the workspace, by a link either', async () => {
    const [root, outside] = [stage.workspace.path, tempDir()]
    for (const file of [join(outside, 'private.txt'), `${root}-twin.txt`]) writeFileSync(file, 'private')
    symlinkSync(join(outside, 'private.txt'), join(root, 'link.txt'))
    symlinkSync(outside, join(root, 'linked'))
    await stage.open(PICKER)
    stage.chat.onQuestion(ONCE)
    for (const path of [join(outside, 'private.txt'), '../workspace-twin.txt', 'link.txt', 'linked/private.txt']) {
      expect(await stage.chat.fail('upload', { name: 'Attachment', paths: [path] })).toMatch(
        /^file-error: .* outside the workspace/,
      )
    }
    expect([stage.acts(), stage.chat.questions]).toEqual([[], []])
  })
})
