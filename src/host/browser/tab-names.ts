import { join } from 'node:path'
import * as v from 'valibot'
import type { Chrome } from '../../cdp/chrome.ts'
import { ignoreGone } from '../../cdp/errors.ts'
import { readJson, writeJson } from '../workspace/json-file.ts'

const Saved = v.object({ last: v.pipe(v.number(), v.safeInteger()), names: v.record(v.string(), v.string()) })

/** Short tab ids that are never reused and outlive the host, since a conversation that mentions `t3` does too. */
export class TabNames {
  readonly #file: string
  #last = 0
  #earlier: Record<string, string> = {}

  constructor(home: string) {
    this.#file = join(home, 'tabs.json')
  }

  async load(): Promise<void> {
    const saved = await readJson(this.#file, Saved)
    this.#last = Math.max(this.#last, saved?.last ?? 0)
    this.#earlier = saved?.names ?? {}
  }

  nameOf(targetId: string): string {
    return this.#earlier[targetId] ?? `t${++this.#last}`
  }

  keepSaved(chrome: Chrome): void {
    const save = (): void => {
      const names = Object.fromEntries(chrome.tabs().map((tab) => [tab.targetId, tab.id]))
      // The folder does not exist if the workspace has only ever looked at someone else's browser.
      writeJson(this.#file, { last: this.#last, names }).catch(ignoreGone)
    }
    chrome.on('tab-opened', save)
    save()
  }
}
