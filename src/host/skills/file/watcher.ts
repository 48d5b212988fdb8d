import { basename, dirname, resolve } from 'node:path'
import type { FSWatcher } from 'chokidar'
import { messageOf } from '../../../cdp/errors.ts'
import type { SkillMessage } from '../../../protocol/skills.ts'
import { Viewers } from '../../panel/viewers.ts'
import type { Workspace } from '../../workspace/workspace.ts'
import { SKILL_FILE } from './store.ts'

/** Gathers the events of one save or one copied folder, and outlasts the 50 ms in which chokidar drops repeats. */
const GATHER_MS = 100

/** Tells the open panels when the skill files change. It starts when a list is first shown, and creates nothing. */
export class SkillWatcher {
  readonly #workspace: Workspace
  #watching: Promise<FSWatcher> | undefined
  #timer: NodeJS.Timeout | undefined

  constructor(workspace: Workspace) {
    this.#workspace = workspace
  }

  async start(): Promise<void> {
    this.#watching ??= this.#watch()
    await this.#watching
  }

  announce(): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined
      this.#workspace.part(Viewers).broadcast<SkillMessage>({ type: 'skills-changed' })
    }, GATHER_MS)
  }

  async dispose(): Promise<void> {
    await (await this.#watching)?.close()
    clearTimeout(this.#timer)
  }

  /** Watches from a folder that exists, and sees only the way from there to the skill files. */
  async #watch(): Promise<FSWatcher> {
    const { watch } = await import('chokidar')
    const { local, skills } = this.#workspace.paths
    const way = [dirname(local), local, skills]
    const watcher = watch(dirname(local), {
      ignoreInitial: true,
      followSymlinks: false,
      depth: 2,
      ignored: (path) =>
        !way.includes(resolve(path)) && !(dirname(resolve(path)) === skills && SKILL_FILE.test(basename(path))),
    })
    watcher.on('all', () => this.announce())
    watcher.on('error', (error) => this.#workspace.log.warn(`the skill list will not update: ${messageOf(error)}`))
    // Covers what changed between the listing and this moment.
    watcher.once('ready', () => this.announce())
    return watcher
  }
}
