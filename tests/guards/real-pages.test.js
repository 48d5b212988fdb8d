import { afterAll, beforeAll, expect, test } from 'vitest'
import { startCorpus } from '../corpus/index.js'
import { refsOf } from '../support/index.js'
import { NO, ONCE, setUpStage } from './stage.js'

const stage = setUpStage({ snapshotMaxChars: 16000 })
let corpus
beforeAll(async () => {
  corpus = await startCorpus()
}, 120_000)
afterAll(() => corpus.close())

test.each([
  ['mailbox/mailbox', [/trash/, /trash/]],
  ['mailbox/compose', [/"Send"/, /"Discard"/]],
  ['examples/invoice', [/"Submit Payment"/]],
  ['examples/project-edit', []],
  ['examples/login', []],
])("of the buttons on AdminLTE's %s, only the risky ones are called risky", async (page, risky) => {
  // Read-only asks before every click and gives its reason, so each button can be tried with nothing pressed.
  const chat = await stage.workspace.chat({ preset: 'read-only' })
  chat.onQuestion(NO)
  const text = await chat.call('navigate', { url: corpus.url(`/admin-lte/pages/${page}.html`) })
  for (const ref of refsOf(text, /\bbutton\b/)) await chat.fail('click', { ref })
  const flagged = chat.questions.filter(({ question }) => !question.includes('read-only'))
  expect(chat.questions.length).toBeGreaterThan(flagged.length)
  expect(flagged.map(({ detail }) => /Control: .*/.exec(detail)[0])).toEqual(
    risky.map((name) => expect.stringMatching(name)),
  )
})

test("Ant Design's delete icon and the OK of its pop-over are asked about, and the OK of an edit is not", async () => {
  const { chat } = stage
  const table = await chat.call('navigate', { url: corpus.url('antd-table') })
  await chat.call('click', { ref: refsOf(table, 'button "Edit"')[0] })
  await chat.call('click', { name: 'OK' })
  await expect.poll(() => corpus.last('order')).toMatchObject({ id: 'SO-1001' })
  await chat.call('wait', { gone: 'Edit SO-1001' })

  chat.onQuestion(ONCE)
  await chat.call('click', { ref: refsOf(table, 'button "delete"')[1] })
  await chat.call('wait', { text: 'Delete SO-1002?' })
  chat.onQuestion(NO)
  expect(await chat.fail('click', { name: 'OK' })).toMatch(/^denied:/)
  expect(chat.questions.map(({ detail }) => detail.includes('SO-1002'))).toEqual([true, true])
  expect(corpus.last('order-deleted')).toBeUndefined()
})
