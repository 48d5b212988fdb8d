import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, beforeEach } from 'vitest'
import { serve, startDsh, tempDir } from '../support/index.js'

/** One DSH, workspace and site for the file, and a new conversation for each test. */
export function setUpStage(settings) {
  const stage = {
    /** Serves the page, goes there, and gives what the model sees. */
    open: (page) => stage.chat.call('navigate', { url: stage.site.page(page) }),
    /** The bytes of the file that a result names. */
    fileIn: (text, pattern = /\.workspace-browser\/.*\.\w+/) =>
      readFileSync(join(stage.ws.path, text.match(pattern)[0])),
  }
  beforeAll(async () => {
    // Chrome keeps the person's downloads under their home folder.
    const env = { HOME: tempDir('person'), XDG_CONFIG_HOME: undefined }
    ;[stage.dsh, stage.site] = await Promise.all([startDsh({ settings, env }), serve()])
    stage.ws = await stage.dsh.workspace()
  })
  beforeEach(async () => {
    stage.chat = await stage.ws.chat()
  })
  return stage
}

/** What lies inside the untrusted wrapper, less the line with the title and address. */
export function bodyOf(result) {
  return result.match(/<untrusted-page>\n(?:.*http.*\n\n)?([\s\S]*)\n<\/untrusted-page>/)[1]
}
