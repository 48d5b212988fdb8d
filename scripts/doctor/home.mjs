import { accessSync, constants, existsSync, globSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { parse } from 'yaml'
import { isProfileInUse, thisSystem } from '../../src/cdp/launch/platform.ts'
import { readSettings } from '../../src/host/settings/read.ts'
import { DEFAULT_SETTINGS, SETTINGS_NAMESPACE } from '../../src/protocol/settings.ts'
import { localHome, root } from '../setup/paths.mjs'

export function checkInstalled(home) {
  const manifests = globSync('profiles/*/node_modules/dsh-workspace-browser/package.json', { cwd: home })
  const profiles = manifests.map((path) => path.split(/[\\/]/)[1])
  if (profiles.length > 0) return { seen: `The plugin is installed in these profiles: ${profiles.join(', ')}.` }
  if (!existsSync(home))
    return { seen: `It does not exist yet. npm start has its own: to check that, set DSH_HOME=${localHome}` }
  return { seen: 'No profile has the plugin.', next: `Run: dsh plugin --profile web add "link:${root}"` }
}

export function readHomeSettings(home) {
  const file = join(home, 'settings.yaml')
  const next = `Correct it in ${file}`
  try {
    const stored = existsSync(file) ? parse(readFileSync(file, 'utf8'))?.[SETTINGS_NAMESPACE] : undefined
    const { settings, problems } = readSettings({ ...DEFAULT_SETTINGS, ...stored }, DEFAULT_SETTINGS)
    const findings = problems.map((seen) => ({ seen, next }))
    return { settings, findings: findings.length > 0 ? findings : [{ seen: 'The settings are valid.' }] }
  } catch (error) {
    return { settings: DEFAULT_SETTINGS, findings: [{ seen: `The settings cannot be read: ${error.message}`, next }] }
  }
}

/** Whether the folder can be written, or else created. */
function isWritable(folder) {
  if (!existsSync(folder)) return isWritable(dirname(folder))
  try {
    accessSync(folder, constants.W_OK)
    return statSync(folder).isDirectory()
  } catch {
    return false
  }
}

async function checkWorkspaceData(folder) {
  const system = thisSystem()
  if (system.os !== 'windows' && statSync(folder).mode & 0o077) {
    return { seen: `${folder} holds logins, and other users can open it.`, next: `Run: chmod 700 "${folder}"` }
  }
  const running = await isProfileInUse(join(folder, 'chrome-profile'), system)
  return { seen: `${folder} (its browser is ${running ? 'running' : 'stopped'})` }
}

export async function checkDataFolder(folder) {
  if (!isWritable(folder)) {
    return [
      { seen: `${folder} cannot be written.`, next: 'Make it a folder of your own, or point DSH_HOME elsewhere.' },
    ]
  }
  const entries = existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : []
  const workspaces = entries.filter((entry) => entry.isDirectory()).map(({ name }) => join(folder, name))
  return [
    { seen: `Logins are kept in ${folder}, one folder to a workspace.` },
    ...(await Promise.all(workspaces.map(checkWorkspaceData))),
    { seen: 'Skills, screenshots, downloads and exports are kept in .workspace-browser inside each workspace.' },
  ]
}
