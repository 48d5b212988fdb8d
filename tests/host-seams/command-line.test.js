import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseCommandLine } from '../../src/host/command/line.ts'
import { findMentions, mentionToken } from '../../src/protocol/mentions.ts'

test.each([
  ['https://example.com/a?b=1,2#c sum it up', 'https://example.com/a?b=1,2#c', 'sum it up'],
  ['example.com', 'example.com', ''],
  ['www.example.com.cn/news 总结', 'www.example.com.cn/news', '总结'],
  ['localhost:3000 sign in', 'localhost:3000', 'sign in'],
  ['192.168.1.20/admin look', '192.168.1.20/admin', 'look'],
  ['oa:8080/login', 'oa:8080/login', ''],
  ['HTTPS://Example.com\u3000总结一下', 'HTTPS://Example.com', '总结一下'],
  ['https://example.com/a，总结一下。', 'https://example.com/a', '总结一下。'],
  ['https://example.com/a,总结一下', 'https://example.com/a', '总结一下'],
  ['https://example.com/a。', 'https://example.com/a', ''],
  ['https：//example.com 看看', 'https://example.com', '看看'],
  ['example.com帮我查 iPhone 的价格', 'example.com', '帮我查 iPhone 的价格'],
  ['https://example.com/orders总结一下', 'https://example.com/orders', '总结一下'],
  ['https://example.com/wiki/北京', 'https://example.com/wiki/北京', ''],
  ['https://example.com/item/C语言 总结', 'https://example.com/item/C语言', '总结'],
  ['https://example.com/Go_(game), please', 'https://example.com/Go_(game)', 'please'],
  ['(https://example.com/a) read it', 'https://example.com/a', 'read it'],
  ['<https://example.com> "Buy" is the button', 'https://example.com', '"Buy" is the button'],
  ['「https://example.com」看看', 'https://example.com', '看看'],
  ['https://example.com\nfirst\n\nsecond', 'https://example.com', 'first\n\nsecond'],
  ['file:///notes.txt', 'file:///notes.txt', ''],
])('%j opens an address', async (line, url, prompt) => {
  expect(await parseCommandLine(line)).toEqual({ url, prompt, newTab: false })
})

test.each([
  '',
  'find the price of tea',
  '打开 https://example.com 看看',
  'node.js 是什么',
  'README.md lists the site',
  'ann@example.com wrote to me',
  '3.14 is what?',
  '10:30 的会议',
  '"quoted" words',
  '--newest first',
])('%j is all prompt', async (line) => {
  expect(await parseCommandLine(line)).toEqual({ prompt: line, newTab: false })
})

test.each(['--new example.com go', '—new example.com go', '--new\u3000example.com go', 'example.com --new go'])(
  '%j asks for another tab',
  async (line) => {
    expect(await parseCommandLine(line)).toEqual({ url: 'example.com', prompt: 'go', newTab: true })
  },
)

test('whatever follows an address and a space reaches the model unchanged', async () => {
  const prompts = fc.string({ unit: 'grapheme' }).filter((text) => text === text.trim())
  const holds = fc.property(fc.webUrl(), prompts, async (url, prompt) => {
    const line = await parseCommandLine(`${url}/x ${prompt}`)
    expect([line.url, line.prompt]).toEqual([`${url}/x`, prompt])
  })
  await fc.assert(holds, { seed: 1 })
})

test('a token is found again whatever its name and the punctuation around it', async () => {
  const names = fc.string({ unit: 'grapheme', minLength: 1 }).filter((name) => !/["\n]/.test(name))
  const after = fc.constantFrom('', ' now', '，然后', '。', '. Then', ', and', '?')
  const holds = fc.property(names, after, (name, rest) => {
    expect(findMentions(`用${mentionToken('skill', name)}${rest}`)).toEqual([{ kind: 'skill', name }])
  })
  await fc.assert(holds, { seed: 1 })
})
