// npm test: the build, the linter, the type checker and every test.
// With arguments it runs only vitest, as in `npm test -- tests/e2e -t "git URL"`.
import { globSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { installCorpus } from '../tests/corpus/install.js'
import { root } from './setup/paths.mjs'
import { main, runNode, SetupError } from './setup/run.mjs'
import { ensureChrome, ensureTestPackages } from './setup/system.mjs'

function readLib() {
  const files = globSync('lib/**/*.*', { cwd: root }).sort()
  return JSON.stringify(files.map((file) => [file, readFileSync(join(root, file), 'utf8')]))
}

/** An install from git runs no build, so what is committed in lib/ is what people get. */
function checkLibIsFresh() {
  const before = readLib()
  rmSync(join(root, 'lib'), { recursive: true, force: true })
  runNode(['scripts/build.mjs'])
  if (readLib() === before) return
  if (process.env.CI) throw new SetupError('lib/ is stale. Run `npm run build` and commit the result.')
  console.log('lib/ was rebuilt. Commit it with your change.')
}

await main(async () => {
  const filters = process.argv.slice(2)
  await ensureChrome()
  ensureTestPackages()
  installCorpus()
  if (filters.length === 0) {
    checkLibIsFresh()
    runNode(['node_modules/@biomejs/biome/bin/biome', 'check', '--error-on-warnings'])
    runNode(['node_modules/typescript/bin/tsc'])
  }
  runNode(['node_modules/vitest/vitest.mjs', 'run', ...filters])
})
