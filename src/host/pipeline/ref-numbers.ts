import { join } from 'node:path'
import * as v from 'valibot'
import { ignoreGone } from '../../cdp/errors.ts'
import { readJson, writeJson } from '../workspace/json-file.ts'

const Saved = v.object({ reserved: v.pipe(v.number(), v.safeInteger(), v.minValue(0)) })
const AHEAD = 2000
/** Longer numbers would cost a token more each, and no conversation still holds the first ones by then. */
const START_OVER = 900_000

/** Numbers for refs and cursors. They go on after a restart of DSH, since a conversation that holds `e12` does too. */
export class RefNumbers {
  readonly loaded: Promise<void>
  readonly #file: string
  #last = 0
  #reserved = 0

  constructor(home: string) {
    this.#file = join(home, 'refs.json')
    this.loaded = readJson(this.#file, Saved).then((saved) => {
      this.#last = saved && saved.reserved < START_OVER ? saved.reserved : 0
    })
  }

  next(): number {
    if (++this.#last > this.#reserved - AHEAD / 2) {
      this.#reserved = this.#last + AHEAD
      // The folder does not exist if the workspace has only ever used someone else's browser.
      writeJson(this.#file, { reserved: this.#reserved }).catch(ignoreGone)
    }
    return this.#last
  }
}
