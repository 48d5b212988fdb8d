import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { open, readFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { type DebugPort, probeDebugPort } from '../debug-port.ts'
import { BrowserError, ignoreGone, messageOf } from '../errors.ts'
import { withoutSecrets } from './flags.ts'
import { handoverMs, killTree, localeMends, type System } from './platform.ts'

const POLL_MS = 20
const NO_DISPLAY = /Missing X server|cannot open display|platform failed to initialize|connect to Wayland/i
const ADVICE: [output: RegExp, next: string, chinese: string][] = [
  [NO_DISPLAY, 'There is no display: set headless to auto.', '没有可用的显示器，请把 headless 设为 auto。'],
  [
    /No usable sandbox|SUID sandbox/i,
    "This system blocks the browser's sandbox. Install Chrome from its own package.",
    '系统禁止了浏览器的沙箱，请用官方安装包安装 Chrome。',
  ],
  [
    /Singleton.*Permission denied/i,
    'A snap cannot write to hidden folders. Install Chrome, or move DSH_HOME.',
    'Snap 版浏览器不能写入隐藏文件夹，请安装 Chrome，或改用别的 DSH_HOME。',
  ],
  [
    /non-default data directory/i,
    'Chrome allows no debugging of its everyday profile. Change userDataDir.',
    'Chrome 不允许调试日常使用的用户数据目录，请修改 userDataDir。',
  ],
  [/shared libraries/i, 'Install the library that it names.', '请安装它提到的库。'],
]

/** The browser ended, or never opened its port. */
export class LaunchError extends BrowserError {
  readonly noDisplay: boolean

  constructor(seen: string, seenInChinese = seen, output = '') {
    const lastLines = output.trim().split('\n').slice(-6).join('\n').slice(-800)
    const [, next, nextInChinese] = ADVICE.find(([pattern]) => pattern.test(output)) ?? []
    const printed = lastLines && `它的输出：${lastLines}`
    super(
      'chrome-launch-failed',
      lastLines ? `${seen}, after printing: ${lastLines}` : seen,
      next ?? 'Check chromePath and chromeArgs in the plugin settings, then start it again.',
      {
        chinese: `${seenInChinese}。${nextInChinese ?? '请检查插件设置里的 chromePath 和 chromeArgs，然后重试。'}${printed}`,
      },
    )
    this.noDisplay = NO_DISPLAY.test(output)
  }
}

export interface Spawned {
  pid: number
  kill(): Promise<void>
  /** Resolves when the debug port answers. Otherwise the process is ended first. */
  ready(port: number, signal: AbortSignal): Promise<DebugPort>
}

/** Starts a browser that can outlive the host: in a process group of its own, printing to a file. */
export async function spawnBrowser(path: string, flags: string[], logFile: string, system: System): Promise<Spawned> {
  const env = { ...withoutSecrets(system.env), ...(await localeMends(system)) }
  const log = await open(logFile, 'w', 0o600)
  let ended: { how: string; giveUpAt: number } | undefined
  let pid: number
  try {
    const child = spawn(path, flags, {
      cwd: dirname(logFile),
      env,
      detached: true,
      stdio: ['ignore', log.fd, log.fd],
    })
    child.on('exit', (code, signal) => {
      const how = signal ? `was ended by ${signal}` : `exited with code ${code}`
      ended = { how, giveUpAt: Date.now() + (code === 0 ? handoverMs(system) : 0) }
    })
    await once(child, 'spawn')
    child.unref()
    pid = child.pid as number
  } catch (error) {
    throw new LaunchError(`${path} could not be run (${messageOf(error)})`, `无法运行 ${path}（${messageOf(error)}）`)
  } finally {
    await log.close()
  }

  /** A process that has ended may have left its id to another. */
  async function kill(): Promise<void> {
    if (!ended) await killTree(pid, system)
  }

  async function ready(port: number, signal: AbortSignal): Promise<DebugPort> {
    while (!signal.aborted && Date.now() < (ended?.giveUpAt ?? Infinity)) {
      const answer = await probeDebugPort(port, signal)
      if (answer) return answer
      await sleep(POLL_MS)
    }
    const how = ended?.how ?? 'did not open its debug port in time'
    await kill()
    throw new LaunchError(`${path} ${how}`, `${path} 没能完成启动`, await readFile(logFile, 'utf8').catch(ignoreGone))
  }
  return { pid, ready, kill }
}

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM'
  }
}

/** Whether the process ended within `ms`. */
export async function hasExited(pid: number, ms: number): Promise<boolean> {
  const giveUpAt = Date.now() + ms
  while (isAlive(pid)) {
    if (Date.now() >= giveUpAt) return false
    await sleep(POLL_MS)
  }
  return true
}
