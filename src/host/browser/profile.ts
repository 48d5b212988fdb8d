import { mkdir, readdir, rm } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import * as v from 'valibot'
import { BrowserError, ignoreGone } from '../../cdp/errors.ts'
import { brandOf, type Install } from '../../cdp/launch/installs.ts'
import { expandPath, isProfileInUse, signsPreferences, thisSystem } from '../../cdp/launch/platform.ts'
import { RESTORE_LAST_SESSION } from '../../cdp/preferences.ts'
import { ignoreAllIn } from '../workspace/folders.ts'
import { readJson, writeJson } from '../workspace/json-file.ts'
import type { Workspace } from '../workspace/workspace.ts'

const NEVER_PRELOAD = 2
const STALE = ['Default/Sessions', 'Default/Sessions_Encrypted', 'SingletonLock', 'SingletonSocket', 'SingletonCookie']
/** Windows lets go of a closed browser's files a moment late. */
const THOROUGHLY = { recursive: true, force: true, maxRetries: 5 }

const Notes = v.record(v.string(), v.object({ ours: v.boolean(), executable: v.optional(v.string()) }))
type Note = v.InferOutput<typeof Notes>[string]
const Group = v.optional(v.record(v.string(), v.unknown()))
const Preferences = v.looseObject({ session: Group, net: Group })

/**
 * The folder that holds a workspace's logins. What we know about it is kept under DSH's home, so that a profile which
 * came with a cloned workspace cannot name a program to run. A profile that we did not create is used but not edited.
 */
export class Profile {
  readonly dir: string
  readonly #isDefault: boolean
  readonly #notesFile: string

  constructor({ settings, root, paths }: Workspace) {
    const chosen = expandPath(settings.get().userDataDir, thisSystem())
    this.#isDefault = chosen === ''
    this.dir = this.#isDefault ? join(paths.home, 'chrome-profile') : resolve(root, chosen)
    this.#notesFile = join(paths.home, 'profiles.json')
  }

  async isOurs(): Promise<boolean> {
    return this.#isDefault || ((await this.#note())?.ours ?? false)
  }

  inUse(): Promise<boolean> {
    return isProfileInUse(this.dir, thisSystem())
  }

  /** The browser that wrote it. Another brand could not decrypt its cookies, and would drop them. */
  async tiedInstall(): Promise<Install | undefined> {
    const path = (await this.#note())?.executable
    return path && !(await this.#isEmpty()) ? { brand: brandOf(path), path } : undefined
  }

  async tieTo({ path }: Install): Promise<void> {
    if ((await this.#note())?.executable !== path) await this.#save({ ours: await this.isOurs(), executable: path })
  }

  /** Call it before each launch, while no browser uses the profile. */
  async prepare(): Promise<void> {
    if (await this.#isEmpty()) {
      await mkdir(this.dir, { recursive: true, mode: 0o700 })
      await Promise.all([ignoreAllIn(this.dir), this.#save({ ours: true })])
    }
    if (!(await this.isOurs())) return
    // Restoring the session keeps session cookies; without its files, it reopens no tabs. A lock that a killed browser
    // left would stop Chrome once the machine's name has changed, as a container's does.
    await Promise.all(STALE.map((name) => rm(join(this.dir, name), THOROUGHLY)))
    await mkdir(join(this.dir, 'Default'), { recursive: true })
    const file = join(this.dir, 'Default', 'Preferences')
    const saved = await readJson(file, Preferences)
    const signed = signsPreferences(thisSystem())
    if (signed || saved?.session?.restore_on_startup === RESTORE_LAST_SESSION) {
      if (saved?.net?.network_prediction_options === NEVER_PRELOAD) return
    }
    await writeJson(file, {
      ...saved,
      ...(!signed && { session: { ...saved?.session, restore_on_startup: RESTORE_LAST_SESSION } }),
      // A preloaded page is fetched where the domain lists cannot stop it.
      net: { ...saved?.net, network_prediction_options: NEVER_PRELOAD },
    })
  }

  async assertDeletable(): Promise<void> {
    if ((await this.isOurs()) || (await this.#isEmpty())) return
    const next = 'Delete it yourself if you no longer need it.'
    throw new BrowserError('file-error', `${this.dir} was not created by this plugin`, next, {
      chinese: `${this.dir} 不是本插件创建的，如果不再需要，请自行删除。`,
    })
  }

  async delete(): Promise<void> {
    if (await this.inUse()) {
      throw new BrowserError('file-error', `a browser is still using ${this.dir}`, 'Close it, then try again.', {
        chinese: `还有浏览器在使用 ${this.dir}，请关闭它再试。`,
      })
    }
    await rm(this.dir, THOROUGHLY)
  }

  async #isEmpty(): Promise<boolean> {
    return !(await readdir(this.dir).catch(ignoreGone))?.length
  }

  async #note(): Promise<Note | undefined> {
    return (await readJson(this.#notesFile, Notes))?.[this.dir]
  }

  async #save(note: Note): Promise<void> {
    await writeJson(this.#notesFile, { ...(await readJson(this.#notesFile, Notes)), [this.dir]: note })
  }
}
