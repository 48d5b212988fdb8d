import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { join, posix, win32 } from 'node:path'
import * as fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { resolveUploads, safeFileName, uniquePath } from '../../src/host/guards/files.ts'
import { SettingsStore } from '../../src/host/settings/store.ts'
import { Workspaces } from '../../src/host/workspace/workspaces.ts'
import { onTestEnd, tempDir } from '../support/index.js'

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

test('any name stays in its folder on every system, and is not changed twice', async () => {
  const awkward = fc.string({ unit: fc.constantFrom(...'./\\: a长\0\n', '..', 'con', 'x'.repeat(90)) })
  await fc.assert(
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

test("DSH's home and the browser profile cannot be uploaded from a workspace that holds them", async () => {
  const root = tempDir()
  vi.stubEnv('DSH_HOME', join(root, '.dsh'))
  const workspace = { root, browser: { profileDir: join(root, 'profile') } }
  for (const folder of ['.dsh', 'profile', 'reports']) {
    mkdirSync(join(root, folder))
    writeFileSync(join(root, folder, 'a'), '')
  }
  for (const path of ['.dsh/a', 'profile/a']) {
    await expect(resolveUploads(workspace, [path])).rejects.toThrow(/own data or to a browser profile/)
  }
  await expect(resolveUploads(workspace, ['reports'])).rejects.toThrow(/not a file/)
  expect(await resolveUploads(workspace, ['reports/a'])).toEqual([join(root, 'reports', 'a')])
})

test("a session with no workspace can upload its own files when DSH's home is a link", async () => {
  const link = join(tempDir('links'), 'home')
  symlinkSync(tempDir('home'), link, 'junction')
  vi.stubEnv('DSH_HOME', link)
  onTestEnd(() => vi.unstubAllEnvs())
  const workspace = await new Workspaces(new SettingsStore(), console, {}).forDirectory(undefined)
  const file = join(await workspace.ensureFolder('downloads'), 'a.csv')
  writeFileSync(file, 'a,b')
  expect(await resolveUploads(workspace, [file])).toEqual([file])
})
