import * as fc from 'fast-check'
import { encode } from 'gpt-tokenizer/encoding/o200k_base'
import { describe, expect, test } from 'vitest'
import { wrapUntrusted } from '../../src/host/pipeline/output.ts'
import { parseKey } from '../../src/page-driver/acting/keys.ts'
import { compareReadBack } from '../../src/page-driver/acting/read-back.ts'
import { Budget } from '../../src/page-driver/seeing/budget.ts'
import { difference } from '../../src/page-driver/seeing/diff.ts'

const holds = (...args) => fc.assert(fc.property(...args), { seed: 7, numRuns: 300 })
const lines = fc.array(fc.constantFrom(...'abcdefgh'), { maxLength: 30 })
const without = (list, indexes) => list.filter((_, index) => !indexes.includes(index))

describe('the difference between two looks', () => {
  test('is empty only if they are the same', async () => {
    await holds(lines, lines, (before, after) => {
      const { added, removed } = difference(before, after)
      expect(added.length + removed.length === 0).toBe(before.join() === after.join())
      expect(difference(before, before)).toEqual({ added: [], removed: [] })
    })
  })

  test('leaves out only lines that were there, in the order they had', async () => {
    await holds(lines, lines, (before, after) => {
      const unreported = without(after, difference(before, after).added)
      expect(before.join('')).toMatch(new RegExp(unreported.join('.*')))
    })
  })

  test('names every line that has gone', async () => {
    await holds(lines, lines, (before, after) => {
      for (const line of without(before, difference(before, after).removed)) expect(after).toContain(line)
    })
  })

  test('of one new line is that line', async () => {
    await holds(lines, fc.nat(30), (before, place) => {
      const at = Math.min(place, before.length)
      expect(difference(before, before.toSpliced(at, 0, 'new'))).toEqual({ added: [at], removed: [] })
    })
  })

  test('shows a sorted table whole', () => {
    expect(difference(['head', 'a', 'b', 'c', 'foot'], ['head', 'c', 'b', 'a', 'foot']).added).toEqual([1, 2, 3])
  })
})

describe('a key', () => {
  test('has one spelling, however it was written', async () => {
    await holds(fc.oneof(fc.string(), fc.constantFrom('ctrl + A', 'CMD+enter', 'shift++', ' ', '\n')), (text) => {
      const key = parseKey(text)
      if (key !== undefined) expect(parseKey(key)).toBe(key)
    })
  })

  test.each([
    ['ctrl + A', 'Control+a'],
    ['Return', 'Enter'],
    [' ', 'Space'],
    ['Shift++', 'Shift++'],
    ['a+b', undefined],
    ['constructor', undefined],
  ])('%j is %j', (text, key) => expect(parseKey(text)).toBe(key))
})

describe('reading a field back', () => {
  test('never takes one amount for another', async () => {
    const amount = fc
      .tuple(fc.integer({ min: -2000, max: 2000 }), fc.nat(2))
      .map(([digits, places]) => (digits / 10 ** places).toFixed(places))
    await holds(amount, amount, (asked, held) => {
      expect(compareReadBack(asked, held) === 'different').toBe(Number(asked) !== Number(held))
    })
  })

  test.each([
    ['13800138000', '138 0013 8000', 'formatted'],
    ['5551234567', '(555) 123-4567', 'formatted'],
    ['1000', '¥1,000.00', 'formatted'],
    ['1234', '12.34', 'different'],
    ['-5', '5', 'different'],
    ['北京市88号', '88', 'different'],
    ['a.b@example.com', 'ab@example.com', 'different'],
  ])('%s held as %s is %s', (asked, held, verdict) => expect(compareReadBack(asked, held)).toBe(verdict))
})

test('no page text can close the untrusted block', async () => {
  const piece = fc.constantFrom('<', '/', ' ', '\n', '\u200b', '＜', 'untrusted', 'UNTRUSTED', '-page', '>', 'x')
  await holds(fc.array(piece, { maxLength: 20, size: 'max' }), (pieces) => {
    const wrapped = wrapUntrusted(pieces.join(''))
      .normalize('NFKC')
      .replace(/[\s\u200b]/g, '')
    expect(wrapped.match(/<\/?untrusted/gi)).toEqual(['<untrusted', '</untrusted'])
  })
})

test.each([
  ['English', fc.lorem({ maxCount: 12 })],
  [
    'Chinese',
    fc
      .array(fc.constantFrom(...'订单客户金额状态已发货北京市朝阳区编辑删除龙井茶保温杯'), { minLength: 5 })
      .map((each) => each.join('')),
  ],
  ['figures', fc.array(fc.nat(), { minLength: 3 }).map((cells) => `| ${cells.join(' | ')} |`)],
  ['identifiers', fc.uuid()],
])('the default budget holds at most 2,500 tokens of %s', async (_, text) => {
  const page = (await fc.sample(text, { seed: 7, numRuns: 2000 })).map((each) => ({ text: each, ids: [] }))
  const shown = new Budget(7850).take(page).map((line) => line.text)
  expect(encode(shown.join('\n')).length).toBeLessThanOrEqual(2450)
  expect(encode(shown.join('\n')).length).toBeGreaterThan(1200)
})
