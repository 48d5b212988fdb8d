import { readdirSync, readFileSync } from 'node:fs'
import { isBuiltin } from 'node:module'
import { join, posix } from 'node:path'
import { expect, test } from 'vitest'

const root = join(import.meta.dirname, '..')

/** What a file imports or re-exports as it loads, types included. */
function importsOf(file) {
  const text = readFileSync(join(root, file), 'utf8')
  return [...text.matchAll(/^(?:import |(?:import|export) [\w\s{},*$]*? from )['"](.+?)['"]/gm)].map(([, from]) => from)
}

test.each([
  ['host', ['page-driver', 'cdp', 'protocol']],
  ['page-driver', ['cdp']],
  ['cdp', []],
  ['client', ['protocol']],
  ['protocol', []],
])('src/%s imports only itself and %j', (layer, allowed) => {
  const files = readdirSync(join(root, 'src', layer), { recursive: true })
    .filter((name) => /\.tsx?$/.test(name))
    .map((name) => posix.join('src', layer, name.replaceAll('\\', '/')))
  const reached = files.flatMap((file) =>
    importsOf(file).flatMap((from) => (from.startsWith('.') ? posix.join(file, '..', from).split('/')[1] : [])),
  )
  expect(new Set(reached)).toEqual(new Set([layer, ...allowed]))
})

test("the built host loads nothing but Node's own modules until it is used", () => {
  const imports = importsOf('lib/index.js')
  expect(imports).toContain('node:path')
  expect(imports.filter((from) => !isBuiltin(from))).toEqual([])
})
