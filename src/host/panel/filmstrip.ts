import { setTimeout as sleep } from 'node:timers/promises'
import type { Chrome } from '../../cdp/chrome.ts'
import { ignoreGone } from '../../cdp/errors.ts'
import { type Picture, takeThumbnail } from '../../cdp/screencast.ts'
import type { Tab } from '../../cdp/tab.ts'
import type { SettingsStore } from '../settings/store.ts'

const POLL_MS = 1000
/** A rest after each thumbnail, so that many tabs cost time rather than a core. */
const REST_MS = 200

export interface FilmstripListener {
  /** `arrived` has come to the front since the last look. */
  frontChanged(arrived: Tab | undefined): void
  thumbnail(tab: Tab, picture: Picture): void
}

/** While a panel is watched, looks for what Chrome does not announce: titles, front tabs and how each tab looks. */
export class Filmstrip {
  readonly chrome: Chrome
  front: ReadonlySet<Tab> = new Set()
  readonly #settings: SettingsStore
  readonly #listener: FilmstripListener
  readonly #taken = new WeakMap<Tab, { at: number; page: string; base64?: string }>()
  readonly #stopped = new AbortController()

  constructor(chrome: Chrome, settings: SettingsStore, listener: FilmstripListener) {
    this.chrome = chrome
    this.#settings = settings
    this.#listener = listener
    void this.#repeat(() => this.#poll(), POLL_MS)
    void this.#repeat(() => this.#takeNextThumbnail(), REST_MS)
  }

  dispose(): void {
    this.#stopped.abort()
  }

  async #repeat(work: () => Promise<void>, pauseMs: number): Promise<void> {
    const { signal } = this.#stopped
    while (!signal.aborted) {
      await work().catch(ignoreGone)
      await sleep(pauseMs, undefined, { signal }).catch(ignoreGone)
    }
  }

  async #poll(): Promise<void> {
    const [front] = await Promise.all([this.chrome.frontTabs(), this.chrome.refreshTabs()])
    const arrived = [...front].find((tab) => !this.front.has(tab))
    this.front = front
    if (!this.#stopped.signal.aborted) this.#listener.frontChanged(arrived)
  }

  /** The oldest thumbnail that is due. A tab that shows another page than in its thumbnail goes first. */
  async #takeNextThumbnail(): Promise<void> {
    const { streamThumbFps, streamThumbMaxWidth: maxWidth, streamThumbQuality: quality } = this.#settings.get()
    if (streamThumbFps === 0) return
    const pageOf = (tab: Tab): string => `${tab.url} ${tab.title}`
    const dueAt = (tab: Tab): number => {
      const taken = this.#taken.get(tab)
      const interval = taken?.page === pageOf(tab) ? 1000 / streamThumbFps : 0
      return (taken?.at ?? 0) + interval
    }
    const [tab] = this.chrome
      .tabs()
      .filter((each) => !each.crashed && !each.dialog && dueAt(each) <= Date.now())
      .sort((a, b) => dueAt(a) - dueAt(b))
    if (!tab) return
    const page = pageOf(tab)
    const before = this.#taken.get(tab)?.base64
    const picture = await takeThumbnail(tab, { maxWidth, maxHeight: maxWidth * 2, quality }).catch(ignoreGone)
    this.#taken.set(tab, { at: Date.now(), page, base64: picture?.base64 ?? before })
    if (picture && picture.base64 !== before && !this.#stopped.signal.aborted) this.#listener.thumbnail(tab, picture)
  }
}
