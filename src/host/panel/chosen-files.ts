import { randomUUID } from 'node:crypto'
import { createWriteStream } from 'node:fs'
import { mkdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { BrowserError, ignoreGone } from '../../cdp/errors.ts'
import { safeFileName } from '../guards/files.ts'
import { scratchIn } from '../workspace/folders.ts'
import type { Workspace } from '../workspace/workspace.ts'

/**
 * Copies of the files that the person chose in the panel, which may be on another machine than the browser.
 * Chrome reads a file only when its form is sent, so they are kept, outside the workspace, until the browser closes.
 */
export class ChosenFiles {
  readonly #folder: string
  readonly #paths = new Map<string, string>()
  readonly dispose: () => void

  constructor(workspace: Workspace) {
    this.#folder = scratchIn(workspace.paths.home, 'chosen-files')
    this.dispose = workspace.browser.onChange(() => {
      if (workspace.browser.status().state !== 'stopped') return
      this.#paths.clear()
      rm(this.#folder, { recursive: true, force: true }).catch(ignoreGone)
    })
  }

  /** Resolves with the id by which a `choose-files` message names the file. */
  async save(name: string, content: AsyncIterable<Buffer>): Promise<string> {
    const id = randomUUID()
    const folder = join(this.#folder, id)
    const path = join(folder, safeFileName(name))
    await mkdir(folder, { recursive: true, mode: 0o700 })
    try {
      await pipeline(content, createWriteStream(path))
    } catch (error) {
      await rm(folder, { recursive: true, force: true })
      throw error
    }
    this.#paths.set(id, path)
    return id
  }

  pathOf(id: string): string {
    const path = this.#paths.get(id)
    if (!path) throw new BrowserError('file-error', 'that file was not received', 'Choose it again.')
    return path
  }
}
