import { join } from 'node:path'
import { MinimalHost } from '../host.mjs'
import { OURS } from '../verdicts.mjs'
import { Contender } from './contender.mjs'

const stepOf = ({ kind, ...args }) => ({ tool: kind === 'click' ? 'click' : 'type', ...args })

export class Ours extends Contender {
  name = OURS
  /** The `find` route reads no snapshot of a new page: it goes there and searches, in one `steps` call. */
  routes = ['default', 'find']
  #arrival

  async start(_modules, settings) {
    this.host = await new MinimalHost().load(settings)
    await this.open('about:blank')
    this.port = this.host.port
  }

  call = async (tool, args) =>
    this.record({ name: `workspace_browser_${tool}`, args }, await this.host.call(tool, args))
  refPattern = (role, name) => `${role} "${name}" \\[(\\w+)\\]`
  open = (url) => this.#arrive('navigate', url)
  openTab = (url) => this.#arrive('open_tab', url)
  closeTab = () => this.call('close_tab')
  snapshot = () => this.call('snapshot')
  close = () => this.host.unload()

  async #arrive(tool, url) {
    if (this.route === 'default') return this.call(tool, { url })
    this.#arrival = { tool, url }
    return ''
  }

  search(words) {
    const [arrival, find] = [this.#arrival, words.join('|')]
    this.#arrival = undefined
    return arrival
      ? this.call('steps', { steps: [arrival, { tool: 'snapshot', find }] })
      : this.call('snapshot', { find })
  }

  async readAll() {
    let page = await this.snapshot()
    let all = page
    for (let cursor = cursorIn(page); cursor; cursor = cursorIn(page)) {
      page = await this.call('snapshot', { cursor })
      all += page
    }
    return all
  }

  act(actions) {
    if (actions.length > 1) return this.call('steps', { steps: actions.map(stepOf) })
    const { tool, ...args } = stepOf(actions[0])
    return this.call(tool, args)
  }

  async saveText() {
    return join(this.host.workspace, /\.workspace-browser.+\.md/.exec(await this.call('get_text', { save: true }))[0])
  }

  async definitions() {
    const tools = [...this.host.tools.values()].map(({ name, description, parameters }) => ({
      name,
      description,
      parameters,
    }))
    return JSON.stringify(tools) + this.host.prompt
  }
}

const cursorIn = (text) => /cursor "([^"]+)"/.exec(text)?.[1]
