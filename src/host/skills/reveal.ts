import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { posix, win32 } from 'node:path'
import { BrowserError } from '../../cdp/errors.ts'
import { hasDisplay, type System, thisSystem } from '../../cdp/launch/platform.ts'

/** The program that shows a file in the system's file manager, or `undefined` where there is no desktop. */
export function revealCommand(path: string, system: System): [program: string, ...args: string[]] | undefined {
  const { os, env } = system
  // Explorer splits its command line at commas, and wants quotes around the path alone. No Windows name holds one.
  if (os === 'windows') return [win32.join(env.SystemRoot ?? 'C:\\Windows', 'explorer.exe'), `/select,"${path}"`]
  if (os === 'macos') return ['/usr/bin/open', '-R', path]
  return hasDisplay(system) ? ['xdg-open', posix.dirname(path)] : undefined
}

export async function reveal(path: string): Promise<void> {
  const failure = (seen: string): BrowserError => new BrowserError('file-error', seen, `The file is ${path}`)
  const [program, ...args] = revealCommand(path, thisSystem()) ?? []
  if (!program) throw failure('the machine that runs DSH has no desktop')
  const child = spawn(program, args, { detached: true, stdio: 'ignore', windowsVerbatimArguments: true })
  child.unref()
  await once(child, 'spawn').catch(() => {
    throw failure(`${program} could not be started`)
  })
}
