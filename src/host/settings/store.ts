import { isDeepStrictEqual } from 'node:util'
import { BrowserError, messageOf } from '../../cdp/errors.ts'
import { DEFAULT_SETTINGS, type SettingKey, type Settings, settingProblem } from '../../protocol/settings.ts'
import type { Log } from '../plugin.ts'
import { readSettings } from './read.ts'

type Listener = (next: Settings, previous: Settings) => void

export class SettingsStore {
  #values = DEFAULT_SETTINGS
  #problems: string[] = []
  readonly #listeners = new Set<Listener>()
  readonly #save: (patch: Partial<Settings>) => Promise<void>
  readonly #log: Log

  /** `save` stores a patch and resolves once the new values have been given to `load`. */
  constructor(save: (patch: Partial<Settings>) => Promise<void>, log: Log) {
    this.#save = save
    this.#log = log
  }

  /** The values now in force. Read them when work starts, since they change while DSH runs. */
  get(): Settings {
    return this.#values
  }

  watch(listener: Listener): () => void {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  /** Saves the patch, or throws `bad-arguments` naming the value that is wrong. */
  async update(patch: Partial<Settings>): Promise<void> {
    for (const [key, value] of Object.entries(patch)) {
      const known = Object.hasOwn(DEFAULT_SETTINGS, key)
      const problem = known ? settingProblem(key as SettingKey, value) : `${key} is not a setting`
      if (problem) throw new BrowserError('bad-arguments', problem, 'Nothing was saved.')
    }
    await this.#save(patch)
  }

  /** Puts stored values in force. */
  load(stored: object): void {
    const previous = this.#values
    const { settings, problems } = readSettings(stored, previous)
    for (const problem of problems) {
      if (!this.#problems.includes(problem)) this.#log.warn(`settings: ${problem}`)
    }
    this.#problems = problems
    if (isDeepStrictEqual(settings, previous)) return
    this.#values = settings
    for (const listener of this.#listeners) {
      try {
        listener(settings, previous)
      } catch (error) {
        this.#log.warn(`a change of settings was not fully applied: ${messageOf(error)}`)
      }
    }
  }
}
