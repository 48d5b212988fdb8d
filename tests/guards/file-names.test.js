import { symlinkSync, writeFileSync } from 'node:fs'
import { join, posix, win32 } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { safeFileName, uniquePath } from '../../src/host/guards/files.ts'
import { tempDir } from '../support/index.js'

test.each([
  ['一月 报表.xlsx', '一月 报表.xlsx'],
  ['../../notes.md', 'notes.md'],
  ['..\\..\\notes.md', 'notes.md'],
  ['.gitignore', 'gitignore'],
  ['..', 'file'],
  ['NUL.txt', '_NUL.txt'],
  ['a.txt:stream', 'a.txt_stream'],
  ['photo\u202egnp.exe', 'photognp.exe'],
  ['report. ', 'report'],
  [`${'长'.repeat(200)}.csv`, `${'长'.repeat(58)}.csv`],
])('the name %j is saved as %j', (name, saved) => expect(safeFileName(name)).toBe(saved))

test('any name stays in its folder on every system, and is not changed twice', () => {
  const awkward = fc.string({ unit: fc.constantFrom(...'./\\: a长\0\n', '..', 'con', 'x'.repeat(90)) })
  fc.assert(
    fc.property(fc.oneof(awkward, fc.string({ unit: 'binary' })), (name) => {
      const safe = safeFileName(name)
      expect(posix.dirname(posix.resolve('/folder', safe))).toBe('/folder')
      expect(win32.dirname(win32.resolve('C:\\folder', safe))).toBe('C:\\folder')
      expect(Buffer.byteLength(safe)).toBeLessThan(200)
      expect(safeFileName(safe)).toBe(safe)
    }),
    { seed: 5, numRuns: 1000 },
  )
})

test('a new file takes the place of neither a file nor a dangling link', () => {
  const folder = tempDir()
  writeFileSync(join(folder, 'a.tar.gz'), '')
  symlinkSync(join(tempDir(), 'elsewhere'), join(folder, 'a (2).tar.gz'))
  expect(uniquePath(folder, 'a.tar.gz')).toBe(join(folder, 'a (3).tar.gz'))
})
