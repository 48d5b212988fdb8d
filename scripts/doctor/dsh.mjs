import { execFile, execSync } from 'node:child_process'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { addressIn } from '../setup/dsh-api.mjs'
import { installDsh } from '../setup/packages.mjs'
import { addPlugin, dshBin, toolEnv } from '../setup/paths.mjs'

const BOOT_MS = 60_000

/** The DSH that npm installed globally, or else the project's pinned one. */
function findDsh() {
  const global = join(execSync('npm root --global', { encoding: 'utf8' }).trim(), '@deepseek-ai/dsh/lib/bin.js')
  if (existsSync(global)) return global
  installDsh()
  return dshBin
}

/** Boots DSH in an empty home with the plugin and the probe, and gives what the probe found. */
async function boot(bin, home) {
  const env = { ...toolEnv(), DSH_HOME: home, DSH_TELEMETRY_DISABLED: '1' }
  const dsh = (...args) => promisify(execFile)(process.execPath, [bin, ...args], { env, timeout: BOOT_MS })
  await dsh(...addPlugin('web'))
  const probe = { id: 'doctor', name: new URL('probe.mjs', import.meta.url).href }
  writeFileSync(join(home, 'profiles/web/cordis.patch.yml'), JSON.stringify([{ insert: [probe] }]))

  const running = dsh('web', '--no-open', '--port', '0')
  const { stdin, stdout } = running.child
  stdout.on('data', (text) => addressIn(text) && stdin.end('\n'))
  return JSON.parse((await running).stdout.match(/^findings: (.*)/m)[1])
}

export async function checkDsh(home, bin = findDsh()) {
  try {
    const { version } = JSON.parse(readFileSync(join(bin, '../../package.json'), 'utf8'))
    return [{ seen: `DSH ${version} at ${bin} boots with the plugin.` }, ...(await boot(bin, home))]
  } catch (error) {
    const seen = `The DSH at ${bin} did not boot with the plugin:\n${(error.stderr || error.message).slice(0, 1000)}`
    return [{ seen, next: 'Run npm run build. If `dsh web` also fails without the plugin, reinstall DSH.' }]
  }
}
