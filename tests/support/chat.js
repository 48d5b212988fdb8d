import { EventEmitter, once } from 'node:events'
import { reportProblem } from './cleanup.js'

const PREFIX = 'workspace_browser_'
const HEARING_MS = 40_000
let calls = 0

const textOf = (content) => (typeof content === 'string' ? content : content.map((part) => part.text ?? '').join(''))

/** One conversation. The test plays the model, one tool call at a time, and the person who is asked. */
export class Chat {
  /** Every request that the model received: `{ messages, tools }`. */
  requests = []
  /** Every question that the person was asked: `{ question, header, detail, options }`. */
  questions = []
  /** DSH's own log of the conversation. */
  events = []
  #changes = new EventEmitter().setMaxListeners(0)
  #dsh
  /** The request that the model has yet to answer. */
  #step
  #running = false
  #answer
  #lastCall

  constructor(dsh, id) {
    this.#dsh = dsh
    this.id = id
    dsh.exited.then(() => this.#changes.emit('change'))
  }

  get dsh() {
    return this.#dsh
  }

  /** The result of a tool as the model got it. A leading slash names a tool of DSH's own: '/bash'. */
  async call(tool, args) {
    const { text, failed } = await this.attempt(tool, args)
    if (failed) throw new Error(`${tool} ${JSON.stringify(args ?? {})} failed:\n${text}`)
    return text
  }

  /** The error that the model got from a tool, without DSH's "Error: ". */
  async fail(tool, args) {
    const { text, failed } = await this.attempt(tool, args)
    if (!failed) throw new Error(`${tool} ${JSON.stringify(args ?? {})} should have failed, but gave:\n${text}`)
    return text
  }

  /** Calls a tool and gives `{ text, failed }`, also when the turn is cancelled meanwhile. */
  async attempt(tool, args = {}) {
    const id = `call-${++calls}`
    this.#lastCall = id
    if (!this.#running) await this.#prompt('Go on.')
    const step = await this.#takeStep()
    step.callTool(id, tool.startsWith('/') ? tool.slice(1) : PREFIX + tool, args)
    await this.#until(() => this.#step || !this.#running)
    const result = this.#step ? this.#step.request.messages.findLast((m) => m.tool_call_id === id) : this.#logged(id)
    if (!result) throw new Error(`The turn ended with no result from ${tool}: ${JSON.stringify(this.events.at(-1))}`)
    const text = textOf(result.content)
    return { text: text.replace(/^Error: /, ''), failed: text.startsWith('Error: ') }
  }

  /** Waits until DSH has logged the latest call, which it does just before it starts the tool. */
  async announced() {
    const id = this.#lastCall
    await this.#until(() => this.events.some(({ type, data }) => type === 'tool/call' && data.callId === id))
  }

  /** The person sends a message, in a new turn. Gives all the text that the model then has. */
  async send(text) {
    await this.finish()
    await this.#prompt(text)
    return this.heard()
  }

  /** The person runs a slash command. Gives its `{ kind, text }`; `heard()` gives what it passed to the model. */
  async command(line) {
    if (this.#step) await this.finish()
    const ran = await this.#dsh.rpc('commands/execute', { args: { agentId: this.id, line, images: [] } })
    if (!ran) throw new Error(`DSH knows no such command: ${line}`)
    return ran.result
  }

  /** Waits until it is the model's move, and gives all the text that it has, the system prompt included. */
  async heard() {
    await this.#until(() => this.#step, AbortSignal.timeout(HEARING_MS)).catch((cause) => {
      throw new Error(`The model was sent nothing. Last in the log: ${JSON.stringify(this.events.at(-1))}`, { cause })
    })
    return this.#step.request.messages.map((message) => textOf(message.content ?? '')).join('\n')
  }

  /** The model ends its turn, if it has one, with these words. */
  async finish(text = 'Done.') {
    if (!this.#running) return
    const step = await this.#takeStep()
    step.say(text)
    await this.#until(() => !this.#running || this.#step || this.#dsh.exitCode === 0)
  }

  /** The person presses Stop. */
  async cancel() {
    await this.#dsh.rpc('session.cancel', { sessionId: this.id })
    await this.#until(() => !this.#running)
  }

  /**
   * Sets how the person answers from now on: with a label, a pattern that matches one, `{ custom }` for typed text,
   * `{ skip: true }` or `{ dismiss: true }`, or with a function from the question to one of those.
   * With no answer set, a question fails the test.
   */
  onQuestion(answer) {
    this.#answer = answer
  }

  /** For Dsh: the model was sent a request. */
  receiveStep(step) {
    this.requests.push(step.request)
    this.#step = step
    this.#running = true
    this.#changes.emit('change')
  }

  /** For Dsh: an entry was added to the conversation's log. */
  receiveEvent(event) {
    this.events.push(event)
    if (event.type === 'turn/start') this.#running = true
    // The log and the model's requests travel apart, so a queued turn's first request can overtake this entry.
    if (event.type === 'turn/end' && !(this.#step && event.data.reason.kind === 'completed')) {
      this.#running = false
      this.#step = undefined
    }
    this.#changes.emit('change')
  }

  /** For Dsh: the person is asked. Gives the answer in DSH's form, or nothing for a dismissal. */
  async receiveQuestion(question) {
    this.questions.push(question)
    try {
      const answer = typeof this.#answer === 'function' ? await this.#answer(question) : this.#answer
      if (answer?.dismiss) return undefined
      if (answer?.skip) return { id: question.id, selected: [] }
      if (answer?.custom !== undefined) return { id: question.id, selected: [], custom: answer.custom }
      const labels = question.options.map((option) => option.label)
      const label = labels.find((label) => (answer instanceof RegExp ? answer.test(label) : label === answer))
      if (label === undefined) throw new Error(`No answer (${answer}) fits: ${JSON.stringify(question)}`)
      return { id: question.id, selected: [label] }
    } catch (error) {
      reportProblem(error)
      return { id: question.id, selected: [] }
    }
  }

  async #prompt(text) {
    this.#running = true
    await this.#dsh.rpc('session.prompt', { sessionId: this.id, mode: 'queue', content: [{ type: 'text', text }] })
  }

  async #takeStep() {
    await this.#until(() => this.#step || !this.#running)
    const step = this.#step
    if (!step) throw new Error(`The turn ended before the model's move: ${JSON.stringify(this.events.at(-1))}`)
    this.#step = undefined
    return step
  }

  #logged(callId) {
    const results = this.events.filter((event) => event.type === 'tool/result')
    return results.flatMap((event) => event.data.message.content).find((block) => block.toolCallId === callId)
  }

  async #until(condition, signal) {
    while (!condition()) {
      if (this.#dsh.exitCode !== undefined) throw new Error(`DSH has ended:\n${this.#dsh.output()}`)
      await once(this.#changes, 'change', { signal })
    }
  }
}
