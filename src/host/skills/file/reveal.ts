import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { BrowserError } from '../../../cdp/errors.ts'
import { withoutSecrets } from '../../../cdp/launch/flags.ts'
import { revealCommand, thisSystem } from '../../../cdp/launch/platform.ts'

export async function reveal(path: string): Promise<void> {
  const failure = (seen: string): BrowserError =>
    new BrowserError('file-error', seen, `The file is ${path}`, {
      chinese: `运行 DSH 的机器上打不开文件管理器。文件在 ${path}`,
    })
  const [program, ...args] = revealCommand(path, thisSystem()) ?? []
  if (!program) throw failure('the machine that runs DSH has no desktop')
  const env = withoutSecrets(process.env)
  const child = spawn(program, args, { env, detached: true, stdio: 'ignore', windowsVerbatimArguments: true })
  child.unref()
  await once(child, 'spawn').catch(() => {
    throw failure(`${program} could not be started`)
  })
}
