import type { Settings } from '../../protocol/settings.ts'

export interface SettingsStore {
  /** The values now in force. Read them when work starts, since they change while DSH runs. */
  get(): Settings
  watch(listener: (next: Settings, previous: Settings) => void): () => void
  /** Saves the patch, or throws `bad-arguments` naming the value that is wrong. */
  update(patch: Partial<Settings>): Promise<void>
}
