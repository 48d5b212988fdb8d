import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { paginate } from '../../src/page-driver/reading/pages.ts'

test('pages stay within their size, split no character and lose none', async () => {
  const line = fc.string({ unit: 'grapheme', maxLength: 300, size: 'max' }).filter((text) => !text.startsWith('|'))
  const holds = fc.property(fc.array(line), fc.integer({ min: 40, max: 400 }), (lines, size) => {
    const pages = paginate(lines.join('\n'), size)
    for (const page of pages) {
      expect(Buffer.byteLength(page)).toBeLessThanOrEqual(size)
      expect(page.isWellFormed()).toBe(true)
    }
    expect(pages.join('').replace(/\s/g, '')).toBe(lines.join('').replace(/\s/g, ''))
  })
  await fc.assert(holds, { seed: 1 })
})
