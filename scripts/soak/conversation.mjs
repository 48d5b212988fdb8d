import { setTimeout as sleep } from 'node:timers/promises'
import { WebSocket } from 'ws'

const MOVES = {
  send: 240,
  batch: 80,
  switchTab: 200,
  read: 240,
  go: 100,
  ask: 50,
  popup: 30,
  replaceTab: 30,
  fault: 14,
}
const FAULTS = { cancel: 5, crashTab: 3, closeTab: 3, killBrowser: 2, closeBrowser: 1 }
const READS = [['snapshot'], ['snapshot'], ['get_text'], ['wait'], ['reload']]
const ASIDES = [['scroll', { direction: 'down' }], ['hover', { name: 'Go' }], ['logs'], ['list_tabs'], ['screenshot']]

/** Plays a model that keeps a few tabs, and knows at every moment which page it should be in. */
export class Conversation {
  #run
  #random
  #id
  #workspace
  #size
  /** `{ id, page }`, the current one last. */
  #tabs = []
  #serial = 0
  /** The workspace's count of browser faults when these tabs were opened. */
  #epoch = 0

  constructor(run, random, { id, workspace, tabs }) {
    this.#run = run
    this.#random = random
    this.#id = id
    this.#workspace = workspace
    this.#size = tabs
  }

  async play() {
    while (!this.#run.isOver()) {
      try {
        if (this.#epoch !== this.#workspace.epoch) await this.#startOver()
        if (this.#tabs.length < this.#size) await this.#open()
        else await this[this.#random.weighted(MOVES)]()
      } catch (error) {
        const excused = error.isCoded && (this.#workspace.failing || this.#epoch !== this.#workspace.epoch)
        if (excused) this.#run.count('calls cut short by a fault')
        else this.#run.report(`${this.#id}: ${error.message}`)
        await this.#startOver()
      }
    }
  }

  async send() {
    await this.#sending((text) =>
      this.#call('type', { name: 'Note', text }).then(() => this.#call('click', { name: 'Go' })),
    )
  }

  async batch() {
    await this.#sending((text) => {
      const steps = [
        { tool: 'type', name: 'Note', text },
        { tool: 'press', key: 'Tab' },
        { tool: 'press', key: 'Enter' },
      ]
      return this.#call('steps', { steps })
    })
  }

  async ask() {
    await this.#sending(async (text) => {
      await this.#call('type', { name: 'Note', text })
      await this.#call('click', { name: 'Ask' })
      await this.#call('dialog', { accept: true })
    })
  }

  async switchTab() {
    this.#tabs.push(...this.#tabs.splice(this.#random.below(this.#tabs.length), 1))
    await this.#expectPage('select_tab', { tab: this.#tab.id })
  }

  async read() {
    const [tool, args] = this.#random.one([...READS, ...ASIDES])
    if (tool === 'snapshot' || tool === 'get_text') await this.#expectPage(tool, args)
    else await this.#call(tool, args)
  }

  async go() {
    this.#tab.page = this.#newName()
    await this.#expectPage('navigate', { url: this.#run.site.urlOf(this.#tab.page) })
  }

  async popup() {
    const text = await this.#call('click', { name: 'Pop' })
    this.#tabs.push({ id: /It opened (t\d+)/.exec(text)?.[1], page: `${this.#tab.page}-popup` })
    await this.send()
    this.#tabs.pop()
    await this.#call('close_tab')
    await this.#expectPage('snapshot')
  }

  async replaceTab() {
    await this.#call('close_tab', { tab: this.#tabs.pop().id })
  }

  async fault() {
    const name = this.#random.weighted(FAULTS)
    this.#run.count(`faults: ${name}`)
    await this[name]()
  }

  async cancel() {
    const signal = AbortSignal.timeout(this.#random.below(300))
    await this.#expectFailure(this.#call('click', { name: 'Stall' }, signal))
    await this.go()
  }

  async crashTab() {
    await this.#duringWait(() => this.#behindItsBack('Page.crash'))
    await this.go()
  }

  async closeTab() {
    await this.#duringWait(() => this.#behindItsBack('Page.close'))
    this.#tabs.pop()
  }

  async killBrowser() {
    const { pid } = await this.#run.status(this.#id)
    if (pid) await this.#failBrowser(() => this.#duringWait(() => process.kill(pid, 'SIGKILL')))
  }

  async closeBrowser() {
    await this.#failBrowser(() => this.#call('close'))
  }

  get #tab() {
    return this.#tabs.at(-1)
  }

  #newName() {
    return `${this.#id}-${++this.#serial}`
  }

  #call(tool, args, signal) {
    return this.#run.call(this.#id, tool, args, signal)
  }

  async #expectPage(tool, args) {
    const text = await this.#call(tool, args)
    const shown = /Page (w[\w-]+)/.exec(text)?.[1]
    if (shown === this.#tab.page) return text
    // A switch of tabs succeeds even when the page then cannot be read.
    throw Object.assign(new Error(`${tool} should show ${this.#tab.page}: ${text.slice(0, 300)}`), { isCoded: !shown })
  }

  async #expectFailure(call) {
    const outcome = await call.catch((error) => error)
    if (outcome instanceof Error && (!outcome.isCoded || outcome.message.includes('wait-timeout'))) throw outcome
    if (typeof outcome === 'string') throw new Error(`a call that was cut short succeeded: ${outcome.slice(0, 300)}`)
  }

  async #open() {
    const tab = { page: this.#newName() }
    this.#tabs.push(tab)
    const text = await this.#expectPage('open_tab', { url: this.#run.site.urlOf(tab.page) })
    tab.id = /\bt\d+\b/.exec(text)[0]
  }

  async #sending(act) {
    const note = this.#newName()
    const { expected } = this.#run.site
    expected.set(note, this.#tab.page)
    await act(note)
    if (!expected.has(note)) return
    const isCoded = this.#workspace.failing
    throw Object.assign(new Error(`"${note}" was reported as sent, but had not arrived`), { isCoded })
  }

  async #duringWait(fault) {
    const waiting = this.#expectFailure(this.#call('wait', { text: 'Never there' }))
    await Promise.all([waiting, sleep(this.#random.below(100)).then(fault)])
  }

  async #behindItsBack(method) {
    try {
      const { endpoint } = await this.#run.status(this.#id)
      const targets = await (await fetch(`${endpoint}/json/list`)).json()
      const { webSocketDebuggerUrl } = targets.find(({ url }) => url.endsWith(`/${this.#tab.page}`))
      const socket = new WebSocket(webSocketDebuggerUrl).on('error', () => {})
      // It closes with the tab.
      socket.on('open', () => socket.send(JSON.stringify({ id: 1, method })))
    } catch (error) {
      // The other conversation may just have killed the browser.
      throw Object.assign(error, { isCoded: true })
    }
  }

  async #failBrowser(fault) {
    this.#workspace.failing++
    try {
      await fault()
    } finally {
      this.#workspace.failing--
      this.#workspace.epoch++
    }
  }

  async #startOver() {
    while (this.#workspace.failing) await sleep(20)
    this.#epoch = this.#workspace.epoch
    for (const { id } of this.#tabs.splice(0)) await this.#run.attempt(this.#id, 'close_tab', { tab: id })
  }
}
