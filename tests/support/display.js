import { execFile, spawn } from 'node:child_process'
import { on, once } from 'node:events'
import { promisify } from 'node:util'
import { onCleanUp } from './cleanup.js'

/** A private X display with a window manager (Linux only). Pass its `env` to startDsh with `headless: 'never'`. */
export async function startDisplay() {
  const xvfb = spawn('Xvfb', ['-displayfd', '1', '-screen', '0', '1600x1000x24', '-nolisten', 'tcp'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  })
  onCleanUp(() => xvfb.kill())
  const [number] = await once(xvfb.stdout, 'data')
  const env = { DISPLAY: `:${Number(number)}`, WAYLAND_DISPLAY: undefined }
  const options = { env: { ...process.env, ...env } }

  const openbox = spawn('openbox', ['--startup', 'echo ready'], { ...options, stdio: ['ignore', 'pipe', 'ignore'] })
  onCleanUp(() => openbox.kill())
  for await (const [text] of on(openbox.stdout, 'data')) if (String(text).includes('ready')) break

  const xdotool = async (...args) => (await promisify(execFile)('xdotool', args.map(String), options)).stdout.trim()
  return { env, xdotool }
}
