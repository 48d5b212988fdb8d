// What a test file started is undone here, and what went wrong behind a test's back is raised here.
import { execFileSync } from 'node:child_process'
import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

const afterFile = []
const afterTest = []
const problems = []
let scratch

/** Runs `undo` when the test file ends, latest first. */
export const onCleanUp = (undo) => afterFile.push(undo)

/** Runs `undo` when the current test ends. */
export const onTestEnd = (undo) => afterTest.push(undo)

/** Fails the current test, from code that the test is not awaiting. */
export const reportProblem = (error) => problems.push(error)

/** A new folder that is deleted with the test file, along with any process whose arguments name it. */
export function tempDir(name = 'dir') {
  scratch ??= realpathSync.native(mkdtempSync(join(tmpdir(), 'dwb-')))
  return mkdtempSync(join(scratch, `${name}-`))
}

/** The ids of the processes whose command line holds `folder`, as a Chrome's holds its profile. */
export function processesUsing(folder) {
  const windowsList = `[Console]::OutputEncoding = New-Object Text.UTF8Encoding
    Get-CimInstance Win32_Process | ForEach-Object { [string]$_.ProcessId + ' ' + $_.CommandLine }`
  const [command, ...args] =
    process.platform === 'win32' ? ['powershell', '-Command', windowsList] : ['ps', '-A', '-ww', '-o', 'pid=,args=']
  return execFileSync(command, args, { encoding: 'utf8', maxBuffer: 2 ** 26 })
    .split('\n')
    .filter((line) => line.includes(folder))
    .map((line) => Number.parseInt(line, 10))
}

function removeScratch() {
  if (!scratch) return
  for (const pid of processesUsing(scratch)) {
    try {
      process.kill(pid, 'SIGKILL')
    } catch {
      // It ended with its parent.
    }
  }
  rmSync(scratch, { recursive: true, force: true, maxRetries: 10 })
  scratch = undefined
}

async function undoAll(list) {
  for (const undo of list.splice(0).reverse()) await Promise.resolve().then(undo).catch(reportProblem)
}

function raiseProblems() {
  const found = problems.splice(0)
  if (found.length > 0) throw found.length === 1 ? found[0] : new AggregateError(found)
}

export async function cleanUpTest() {
  await undoAll(afterTest)
  raiseProblems()
}

/** Vitest calls this after each file. A script that uses these helpers calls it itself. */
export async function cleanUp() {
  await undoAll(afterTest)
  await undoAll(afterFile)
  removeScratch()
  raiseProblems()
}

process.on('exit', removeScratch)
