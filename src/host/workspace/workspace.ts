import { join } from 'node:path'
import { messageOf } from '../../cdp/errors.ts'
import { WorkspaceBrowser } from '../browser/browser.ts'
import type { Host, Log } from '../plugin.ts'
import type { SettingsStore } from '../settings/store.ts'
import { ensureFolder, type Folder, LOCAL_FOLDER } from './folders.ts'

/** What all workspaces share. */
export type Surroundings = Pick<Workspace, 'settings' | 'log' | 'host' | 'ownPorts'>

/** One directory's browser, folders and feature state. */
export class Workspace {
  readonly key: string
  /** The real path of the directory. */
  readonly root: string
  readonly settings: SettingsStore
  readonly log: Log
  readonly host: Host
  /** DSH's port, and the debug port of every workspace's browser. */
  readonly ownPorts: () => number[]
  /** `home` is private and lies under DSH's home; the others are inside `root`. None exists before `ensureFolder`. */
  readonly paths: Record<Folder, string>
  readonly browser: WorkspaceBrowser
  readonly #parts = new Map<unknown, { dispose?(): unknown }>()

  constructor({ key, root, home }: Record<'key' | 'root' | 'home', string>, surroundings: Surroundings) {
    this.key = key
    this.root = root
    this.settings = surroundings.settings
    this.log = surroundings.log
    this.host = surroundings.host
    this.ownPorts = surroundings.ownPorts
    const local = join(root, LOCAL_FOLDER)
    this.paths = {
      home,
      local,
      skills: join(local, 'skills'),
      shots: join(local, 'shots'),
      downloads: join(local, 'downloads'),
      exports: join(local, 'exports'),
    }
    this.browser = new WorkspaceBrowser(this)
  }

  /** Creates the folder if need be and gives its path. Throws `file-error` if that cannot be done safely. */
  ensureFolder(which: Folder): Promise<string> {
    return ensureFolder(this.root, this.paths, which)
  }

  /** A feature's state for this workspace, made at first use. Its `dispose`, if it has one, is called on unload. */
  part<T extends object>(Part: new (workspace: Workspace) => T): T {
    if (!this.#parts.has(Part)) this.#parts.set(Part, new Part(this))
    return this.#parts.get(Part) as T
  }

  async dispose(): Promise<void> {
    // All at once: DSH cuts shutdown short, and a slow part must not keep the browser from closing.
    const owners = [...this.#parts.values(), this.browser]
    for (const result of await Promise.allSettled(owners.map(async (owner) => owner.dispose?.()))) {
      if (result.status === 'rejected') this.log.warn(`unloading ${this.key}: ${messageOf(result.reason)}`)
    }
  }
}
