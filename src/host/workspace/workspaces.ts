import { createHash } from 'node:crypto'
import { realpath } from 'node:fs/promises'
import { basename, dirname, join, resolve } from 'node:path'
import { Emitter } from '../../cdp/emitter.ts'
import { ignoreGone } from '../../cdp/errors.ts'
import { expandPath, thisSystem } from '../../cdp/launch/platform.ts'
import type { Host, Log } from '../plugin.ts'
import type { SettingsStore } from '../settings/store.ts'
import { type Surroundings, Workspace } from './workspace.ts'

export const UNGROUPED = '_ungrouped'

/** `<DSH_HOME>/workspace-browser`, which holds a folder for each workspace. */
export function dataRoot(): string {
  return resolve(expandPath(process.env.DSH_HOME?.trim() || '~/.dsh', thisSystem()), 'workspace-browser')
}

/** Recognisable, and short and plain enough for Windows to fit a Chrome profile beneath it. */
function keyOf(root: string): string {
  const name = basename(root)
    .replace(/[^a-z\d]+/gi, '-')
    .slice(0, 20)
    .replace(/^-|-$/g, '')
  return `${name || 'workspace'}-${createHash('sha256').update(root).digest('hex').slice(0, 12)}`
}

/** The workspaces that this process has been asked about, by real path. Asking writes nothing. */
export class Workspaces {
  readonly #surroundings: Surroundings
  readonly #byKey = new Map<string, Workspace>()
  readonly #lastRoots = new Map<string, string>()
  readonly #events = new Emitter<{ open: [Workspace] }>()

  constructor(settings: SettingsStore, log: Log, host: Host) {
    const ownPorts = (): number[] =>
      [host.ownPort(), ...this.all().map(({ browser }) => browser.chrome?.port)].filter((port) => port !== undefined)
    this.#surroundings = { settings, log, host, ownPorts }
  }

  /** Called once for each workspace, when it is first asked about. */
  onOpen(listener: (workspace: Workspace) => void): () => void {
    return this.#events.on('open', listener)
  }

  /** `undefined` stands for the sessions that have no workspace. */
  async forDirectory(path: string | undefined): Promise<Workspace> {
    if (path === undefined) return this.#ungrouped()
    // A directory that has been deleted keeps its browser.
    const root = (await realpath(path).catch(ignoreGone)) ?? this.#lastRoots.get(path) ?? resolve(path)
    this.#lastRoots.set(path, root)
    return this.#workspace(keyOf(root), root)
  }

  all(): Workspace[] {
    return [...this.#byKey.values()]
  }

  async dispose(): Promise<void> {
    await Promise.all(this.all().map((workspace) => workspace.dispose()))
  }

  /** Its root is a real path like any other, and lies beside the profile: whatever is in a root can be uploaded. */
  async #ungrouped(): Promise<Workspace> {
    const dshHome = await realpath(dirname(dataRoot())).catch(() => dirname(dataRoot()))
    const home = join(dshHome, basename(dataRoot()), UNGROUPED)
    return this.#workspace(UNGROUPED, join(home, 'files'), home)
  }

  #workspace(key: string, root: string, home = join(dataRoot(), key)): Workspace {
    const known = this.#byKey.get(key)
    if (known) return known
    const workspace = new Workspace({ key, root, home }, this.#surroundings)
    this.#byKey.set(key, workspace)
    this.#events.emit('open', workspace)
    return workspace
  }
}
