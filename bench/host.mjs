import { globSync, mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { removeFolder, SHARED_FLAGS, scratchFolder } from './chromium.mjs'

const PREFIX = 'workspace_browser_'

/** The least of DSH that the built plugin needs: its tools are called in this process, for one session. */
export class MinimalHost {
  tools = new Map()
  prompt = ''
  #disposers = []
  #folder = scratchFolder()
  workspace = join(this.#folder, 'workspace')
  #home = join(this.#folder, 'home')
  #agent = { session: { header: { id: 'benchmark', cwd: this.workspace }, requestHeader() {} }, options: {} }

  async load(settings = {}) {
    mkdirSync(this.workspace)
    process.env.DSH_HOME = this.#home
    const { apply } = await import('../lib/index.js')
    apply(this.#context(), { chromeArgs: SHARED_FLAGS, headless: 'always', ...settings })
    return this
  }

  #context() {
    // The guards stay on. The person allows each step once, and at once.
    const userQuestions = {
      ask: async ({ questions }) => ({ answers: [{ selected: [questions[0].options[0].label] }] }),
    }
    // The model behind `extract` repeats the end of what it was given.
    const llm = {
      resolveModelInfo() {},
      async *stream({ messages }) {
        yield { type: 'text-delta', text: JSON.stringify(messages[0].content).slice(-200) }
      },
    }
    return {
      tools: {
        register: (tool) => {
          this.tools.set(tool.name, tool)
          return () => this.tools.delete(tool.name)
        },
      },
      systemPrompt: { section: ({ text }) => (this.prompt += text) },
      logger: () => ({ info() {}, warn: console.warn }),
      effect: (start) => this.#disposers.unshift(start()),
      get: (service) => ({ userQuestions, llm })[service],
      inject() {},
      on() {},
    }
  }

  async call(tool, args = {}) {
    const { signal } = new AbortController()
    return (await this.tools.get(PREFIX + tool).execute(args, { agent: this.#agent, signal })).text
  }

  /** The debug port of the running browser. */
  get port() {
    const [file] = globSync(join(this.#home, 'workspace-browser/*/endpoint.json'))
    return JSON.parse(readFileSync(file, 'utf8')).port
  }

  async unload() {
    await this.call('close')
    for (const dispose of this.#disposers) await dispose()
    removeFolder(this.#folder)
  }
}
