import fs, { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { readPastedRows } from '../../src/client/skills/pasted-rows.ts'
import { Secrets } from '../../src/host/guards/secrets.ts'
import { isAtPage } from '../../src/host/skills/file/page-pattern.ts'
import { SkillStore } from '../../src/host/skills/file/store.ts'
import { draftSkill } from '../../src/host/skills/saving/draft.ts'
import { Workspace } from '../../src/host/workspace/workspace.ts'
import { DEFAULT_SETTINGS } from '../../src/protocol/settings.ts'
import { tempDir } from '../support/index.js'
import { readSkill, skillPath, writeSkill } from './support.js'

function newWorkspace() {
  const root = fs.realpathSync(tempDir('ws'))
  const settings = { get: () => DEFAULT_SETTINGS, watch: () => () => {} }
  const host = { language: () => 'en' }
  const workspace = new Workspace({ key: 'key', root, home: tempDir('home') }, { settings, log: console, host })
  return { path: root, workspace, store: workspace.part(SkillStore) }
}

describe('the store', () => {
  test('creates nothing until a skill is saved', async () => {
    const { path, store } = newWorkspace()
    expect(await store.list()).toEqual([])
    expect(readdirSync(path)).toEqual([])
  })

  test('keeps the old file, and leaves no other, when the disk fills during a save', async () => {
    const ws = newWorkspace()
    await ws.store.write('note', Buffer.from('Old steps.'))
    const { write } = fs
    const spy = vi.spyOn(fs, 'write').mockImplementation((fd, bytes, ...rest) => {
      write(fd, bytes.subarray(0, 3), () => rest.at(-1)(Object.assign(new Error('full'), { code: 'ENOSPC' })))
    })
    await expect(ws.store.write('note', Buffer.from('New steps.'))).rejects.toThrow(/^file-error: .*ENOSPC/)
    spy.mockRestore()
    expect(readSkill(ws, 'note')).toBe('Old steps.')
    expect(readdirSync(dirname(skillPath(ws, 'note')))).toEqual(['note.md'])
  })

  test('takes names that differ only in case for one skill', async () => {
    const { store } = newWorkspace()
    await store.write('Note', Buffer.from('Old.'))
    await store.write('note', Buffer.from('New.'))
    expect(await store.list()).toMatchObject([{ name: 'Note', skill: { prose: 'New.' } }])
  })

  test.skipIf(process.platform === 'win32')('neither reads nor writes through a link', async () => {
    const ws = newWorkspace()
    const outside = join(tempDir('outside'), 'private.md')
    writeFileSync(outside, 'Private.')
    writeSkill(ws, 'good', 'Fine.')
    symlinkSync(outside, skillPath(ws, 'link'))
    expect((await ws.store.list()).map((file) => file.problem?.message)).toEqual([
      undefined,
      'it is a link or a folder, not a file',
    ])
    await ws.store.write('link', Buffer.from('Mine.'))
    expect(readFileSync(outside, 'utf8')).toBe('Private.')

    const other = newWorkspace()
    mkdirSync(other.workspace.paths.local)
    symlinkSync(dirname(outside), other.workspace.paths.skills)
    await expect(other.store.delete('private')).rejects.toThrow('leaves the workspace')
    expect(existsSync(outside)).toBe(true)
  })
})

describe('saving', () => {
  const SITE = 'http://127.0.0.1:8001'
  const open = (path) => ({ tool: 'navigate', args: { url: SITE + path }, url: 'about:blank' })
  const type = (path, name, text) => ({
    tool: 'type',
    args: { text },
    url: SITE + path,
    target: { role: 'textbox', name },
  })
  const click = (path, name, around = [], within = around.slice(0, 1)) => {
    return { tool: 'click', args: {}, url: SITE + path, target: { role: 'link', name, within }, around }
  }
  const { workspace } = newWorkspace()
  const stepsOf = async (values, ...actions) =>
    (await draftSkill(workspace, { name: 'x', description: '', prose: 'Do it.', values, actions })).skill.steps
  const pagesOf = async (values, ...paths) => {
    const steps = await stepsOf(values, ...paths.map((path) => type(path, 'Field', Object.values(values)[0] ?? '')))
    return steps.slice(1).map((step) => step.page.replace(SITE, ''))
  }

  test('finds a value in a URL however it was encoded, but not in the host, a key or a longer word', async () => {
    const [{ args }] = await stepsOf(
      { who: 'Ann 李', n: '1' },
      open('/1/Ann%20%E6%9D%8E?q=to+Ann+李&1=x&r=MaryAnn+李&s=11'),
    )
    expect(args.url).toBe(`${SITE}/<<n>>/<<who>>?q=to%20<<who>>&1=x&r=MaryAnn+李&s=11`)
  })

  test('does not see a short value in what it only happens to be part of', async () => {
    const row = ['Order: 1042', 'Line: 2']
    const steps = await stepsOf({ quantity: '2' }, click('/', 'Step 2', row), type('/', 'Quantity', '2'))
    expect(steps[1].target).toEqual({ role: 'link', name: 'Step 2', within: ['Order: 1042'] })
    expect(steps[2].args.text).toBe('<<quantity>>')
  })

  test("lets a parameter choose the row, in place of the recorded row's texts", async () => {
    const row = ['Order: 1042', 'Customer: Ann']
    const steps = await stepsOf(
      { who: 'Ann' },
      click('/', 'Edit', row, [row[0], 'Open orders']),
      click('/', 'Ann', [row[0]]),
    )
    expect(steps[1].target.within).toEqual(['Customer: <<who>>', 'Open orders'])
    expect(steps[2].target).toEqual({ role: 'link', name: '<<who>>', within: [] })
  })

  test('is loose about ids and queries, and exact about the stages of one task', async () => {
    expect(await pagesOf({}, '/orders?t=17', '/orders/SO-1042/step/1', '/orders/SO-1042/step/2')).toEqual([
      '/orders',
      '/orders/*/step/*',
      '/orders/*/step/2',
    ])
    expect(
      await pagesOf({ who: 'Ann Lee' }, '/#/find', '/#/find?q=Ann+Lee&step=a', '/#/find?q=Ann+Lee&step=b'),
    ).toEqual(['/#/find', '/#/find?q=*&step=*', '/#/find?step=b'])
    expect(await pagesOf({ who: 'Ann Lee' }, '/u/Ann%20Lee', '/people/ann-lee')).toEqual(['/u/<<who>>', '/people/*'])
  })

  test('checks that a form was taken before it goes elsewhere, and keeps a secret out of every step', async () => {
    workspace.part(Secrets).remember('open-sesame')
    const waiting = { tool: 'wait', args: { text: 'Got open-sesame' }, url: SITE, endUrl: `${SITE}/done/open-sesame` }
    const steps = await stepsOf({}, click('/new', 'Save'), waiting, open('/next'))
    expect(steps.slice(2, -1)).toEqual([
      { tool: 'wait', args: {} },
      { tool: 'wait', args: {}, page: `${SITE}/done/*` },
    ])
  })

  test.each([
    [{ who: 'Bob' }, 'no recorded step uses <<who>>'],
    [{ a: 'Ann', b: 'Ann' }, 'have the same value'],
    [{ 'a>>': 'Ann' }, 'cannot name a parameter'],
  ])('refuses the parameters %j', async (values, cause) => {
    await expect(stepsOf(values, type('/', 'Name', 'Ann'))).rejects.toThrow(cause)
  })
})

test.each([
  ['https://a.example/orders/*/edit', 'https://a.example/orders/7/edit/?x=1#top', true],
  ['https://a.example/订单', 'https://a.example/%E8%AE%A2%E5%8D%95;jsessionid=1', true],
  ['https://a.example/orders/*', 'https://a.example/orders/7/edit', false],
  ['https://a.example/orders/%2A', 'https://a.example/orders/7', false],
  ['https://a.example/?step=2', 'https://a.example/?step=1', false],
  ['https://a.example/#/orders', 'https://a.example/#/users', false],
  ['https://a.example', 'https://a.example.org/', false],
])('the page pattern %s fits %s: %s', (pattern, url, fits) => {
  expect(isAtPage(pattern, url)).toBe(fits)
})

test('rows are read as a spreadsheet copies them', () => {
  expect(
    readPastedRows('Note\tid\tWho\r\n"two\nlines"\t1\t 张三\r\n\t\t\r\n\t2\tBob\r\n', ['who', 'note']).rows,
  ).toEqual([
    { who: '张三', note: 'two\nlines' },
    { who: 'Bob', note: '' },
  ])
  expect(readPastedRows('May\t\n\nwho\tn\nAnn\t1', ['who', 'n'])).toEqual({ rows: [{ who: 'Ann', n: '1' }] })
})

test.each([
  ['Ann\t1\nBob, 2', { kind: 'width', row: 2, found: 1, wanted: 2 }],
  ['客户\t数量\nAnn\t1\nBob\t2', { kind: 'heading', text: '客户 数量' }],
  ['Who\tAmount\nAnn\tfew', { kind: 'heading' }],
  ['who\tn\n\t(kg)\nAnn\t1\nBob\t2', { kind: 'heading', text: '(kg)' }],
  ['Ann\t1\nBob\t2\n合计\t3', { kind: 'total', row: 3 }],
])('of %j, a row that is no record is refused', (text, misfit) => {
  expect(readPastedRows(text, ['who', 'n']).misfit).toMatchObject(misfit)
})
