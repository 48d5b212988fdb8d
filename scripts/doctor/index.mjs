// npm run doctor: what the plugin would find on this machine, with the next step for each problem.
// It reads the DSH home that DSH_HOME names and changes nothing there. An argument names the DSH to try (its lib/bin.js).
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { dataRoot } from '../../src/host/workspace/workspaces.ts'
import { checkChrome, checkDisplay } from './browser.mjs'
import { checkDsh } from './dsh.mjs'
import { checkDataFolder, checkInstalled, readHomeSettings } from './home.mjs'

let problems = 0

/** A finding is `{ seen }`, with `next` if it is a problem. */
function report(title, findings) {
  console.log(`\n${title}`)
  for (const { seen, next } of findings) {
    console.log(`  ${next ? 'PROBLEM' : 'ok     '} ${seen.trim().replaceAll('\n', '\n          ')}`)
    if (!next) continue
    console.log(`          Next: ${next}`)
    problems++
  }
}

const home = dirname(dataRoot())
const scratch = mkdtempSync(join(tmpdir(), 'workspace-browser-doctor-'))
try {
  const { settings, findings } = readHomeSettings(home)
  report(`DSH home (${home})`, [checkInstalled(home), ...findings])
  report('Chrome', await checkChrome(settings, join(scratch, 'profile')))
  report('Display', [checkDisplay(settings)])
  report('DSH', await checkDsh(join(scratch, 'home'), process.argv[2]))
  report('Data folders', await checkDataFolder(dataRoot()))
} finally {
  rmSync(scratch, { recursive: true, force: true, maxRetries: 10 })
}
console.log(problems === 0 ? '\nNo problems found.' : `\nProblems found: ${problems}`)
process.exitCode = problems === 0 ? 0 : 1
