import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, beforeEach } from 'vitest'
import { startCorpus } from '../corpus/index.js'
import { refsOf, startDsh } from '../support/index.js'

/** A model that knows of a page only what the tool results have shown it, and a person who allows what is asked. */
export function setUpTraveller() {
  let workspace
  const you = {
    /** The results since the last page was opened, the newest first. */
    seen: [],

    async call(tool, args) {
      you.seen.unshift(await you.chat.call(tool, args))
      return you.seen[0]
    },

    async fail(tool, args) {
      you.seen.unshift(await you.chat.fail(tool, args))
      return you.seen[0]
    },

    open(page) {
      you.seen = []
      return you.call('navigate', { url: you.corpus.url(page) })
    },

    /** The first such control in the newest result that lists one; with `row`, on the line that holds that text. */
    ref(control, row = '') {
      const linesOf = (text) => text.split('\n').filter((line) => line.includes(row))
      const [ref] = you.seen.flatMap((text) => refsOf(linesOf(text).join('\n'), control))
      if (!ref) throw new Error(`No result has shown ${control} ${row}:\n${you.seen.join('\n\n')}`)
      return ref
    },

    click: (control, row) => you.call('click', { ref: you.ref(control, row) }),
    type: (control, text, submit) => you.call('type', { ref: you.ref(control), text, submit }),

    /** Sets each field and then presses a button, in one call. */
    fill(fields, button) {
      const steps = Object.entries(fields).map(([control, text]) => ({ tool: 'type', ref: you.ref(control), text }))
      return you.call('steps', { steps: [...steps, { tool: 'click', ref: you.ref(button) }] })
    },

    writeFile: (name, content) => writeFileSync(join(workspace.path, name), content),
    workspacePath: (path) => join(workspace.path, path),
  }

  beforeAll(async () => {
    you.corpus = await startCorpus()
    workspace = await (await startDsh()).workspace()
  }, 120_000)
  beforeEach(async () => {
    you.chat = await workspace.chat()
    you.chat.onQuestion(/once/i)
  })
  afterAll(() => you.corpus?.close())
  return you
}
