import { spawn, spawnSync } from 'node:child_process'
import { root, toolEnv } from './paths.mjs'

const SHUTDOWN_MS = 6000

/** A problem that the message explains in full, so it is printed without a stack. */
export class SetupError extends Error {}

/** Runs a script's body, and turns a SetupError into its message and a failing exit code. */
export async function main(body) {
  try {
    await body()
  } catch (error) {
    if (!(error instanceof SetupError)) throw error
    console.error(`\n${error.message}`)
    process.exit(1)
  }
}

/** Runs a program to its end with its output shown, and throws if it fails. */
export function run(command, args, options) {
  const { status, error } = spawnSync(command, args, { cwd: root, env: toolEnv(), stdio: 'inherit', ...options })
  if (status === 0) return
  throw new SetupError(`This failed: ${[command, ...args].join(' ')}${error ? `\n${error.message}` : ''}`)
}

/** Runs a Node script. Packages' commands are started this way because their Windows shims need a shell. */
export function runNode(args, options) {
  run(process.execPath, args, options)
}

/** Starts a program that this process then stands for: it passes on a request to stop, and exits when the program does. */
export function supervise(command, args, options) {
  const child = spawn(command, args, { cwd: root, stdio: 'inherit', ...options })
  // A terminal sends Ctrl-C to the child as well, and a second signal would cut its shutdown short.
  process.on('SIGINT', () => setTimeout(() => child.kill(), SHUTDOWN_MS))
  process.on('SIGTERM', () => child.kill())
  child.on('exit', (code) => process.exit(code ?? 1))
  return child
}
