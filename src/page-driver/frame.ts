import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Protocol } from 'devtools-protocol'
import { withDeadline } from '../cdp/deadline.ts'
import { BrowserError } from '../cdp/errors.ts'
import { inPageScript } from '../cdp/in-page-script.ts'
import { IsolatedWorld, scriptFailure } from '../cdp/isolated-world.ts'
import { CdpError, type CdpSession } from '../cdp/session.ts'
import type * as Agent from './in-page/agent.entry.ts'
import type { DriverPolicy } from './types.ts'

type Api = typeof Agent
export type AgentResult<Name extends keyof Api> = Awaited<ReturnType<Api[Name]>>

type Call = [name: keyof Api, ...args: unknown[]]
type Outcome = { value?: unknown; thrown?: string }

interface Batch {
  calls: Call[]
  sent: Promise<unknown>
  outcomes: Promise<Outcome[]>
}

export const ANSWER_MS = 10_000

const CALL = `async function (calls) {
  if (this.document !== document) return
  const outcomes = []
  for (const [name, ...args] of calls) {
    try {
      outcomes.push({ value: await this.api[name](...args.map((arg) => arg ?? undefined)) })
    } catch (error) {
      outcomes.push({ thrown: String(error.stack) })
    }
  }
  return JSON.stringify({ outcomes, secrets: this.api.secretValues() })
}`
/** Each use of a global in a page goes through the window's lookup of named elements, which a walk would feel. */
const LOCAL_GLOBALS = `const { document, getComputedStyle, Node, Text, Element, ShadowRoot, HTMLElement, HTMLInputElement,
  HTMLFormElement, HTMLLabelElement, HTMLSelectElement, HTMLTextAreaElement, Map, Set, WeakRef, Math, Number } = window;`
const CALL_FOR_HANDLE = 'function (name, ...args) { return this.api[name](...args) }'

export interface FrameSurroundings {
  policy: DriverPolicy
  /** The session of a frame that lives in a process of its own. */
  sessionOf(frameId: string): Promise<CdpSession>
}

/** The document was replaced or its frame removed. */
export class DocumentGone extends BrowserError {
  constructor() {
    super('page-changed', 'the page was replaced meanwhile', 'Take a snapshot.')
  }
}

export function unresponsive(): BrowserError {
  return new BrowserError('page-unresponsive', 'the page did not answer', 'Try again, or reload it.')
}

/** One document in one frame, with our agent in it. A navigation ends it; the next document is another `Frame`. */
export class Frame {
  /** Chrome's id of the frame, which outlives the document. */
  readonly id: string
  readonly session: CdpSession
  readonly world: IsolatedWorld
  /** The frame that holds this one, and its number for the frame element. */
  readonly parent: { frame: Frame; id: number } | undefined
  /** Where the document was loaded from. */
  readonly url: string
  /** The refs that the model was given for this document's elements. */
  readonly refs = new Map<number, string>()
  gone = false
  readonly #agent: string
  readonly #surroundings: FrameSurroundings
  readonly #children = new Map<number, Frame>()
  #batch: Batch | undefined

  static async open(
    session: CdpSession,
    frameId: string,
    surroundings: FrameSurroundings,
    parent?: Frame['parent'],
  ): Promise<Frame> {
    const world = await IsolatedWorld.open(session, frameId, `workspace-browser-${frameId}`)
    const [agent, address] = await Promise.all([
      world.evaluate(`(() => {${LOCAL_GLOBALS}${inPageScript('agent')}\nreturn { api, document }})()`, false),
      world.evaluate('location.href'),
    ])
    return new Frame(frameId, world, agent.objectId as string, address.value, surroundings, parent)
  }

  private constructor(
    id: string,
    world: IsolatedWorld,
    agent: string,
    url: string,
    surroundings: FrameSurroundings,
    parent: Frame['parent'],
  ) {
    this.id = id
    this.world = world
    this.session = world.session
    this.#agent = agent
    this.url = url
    this.#surroundings = surroundings
    this.parent = parent
  }

  get retired(): boolean {
    return this.gone || (this.parent?.frame.retired ?? false)
  }

  /** Calls a function of the agent. Arguments and result are plain data. Calls made together travel together, in order. */
  call<Name extends keyof Api>(name: Name, ...args: Parameters<Api[Name]>): Promise<AgentResult<Name>> {
    this.#batch ??= this.#startBatch()
    const index = this.#batch.calls.push([name, ...args]) - 1
    return this.#batch.outcomes.then((outcomes) => returned(outcomes[index]))
  }

  /** For a long call, which travels alone and whose caller sets the deadline. */
  async callUnbounded<Name extends keyof Api>(name: Name, ...args: Parameters<Api[Name]>): Promise<AgentResult<Name>> {
    await this.#batch?.sent
    const [outcome] = await this.#send([[name, ...args]])
    return await returned<Promise<AgentResult<Name>>>(outcome)
  }

  /** Calls a function of the agent that takes or gives nodes. Its result stays in the page, as a remote object. */
  callWithHandles(
    name: keyof Api,
    args: Protocol.Runtime.CallArgument[],
    options: Partial<Protocol.Runtime.CallFunctionOnRequest> = {},
  ): Promise<Protocol.Runtime.RemoteObject> {
    const request = { functionDeclaration: CALL_FOR_HANDLE, arguments: [{ value: name }, ...args], ...options }
    return withDeadline(this.#invoke(request), ANSWER_MS, unresponsive)
  }

  /** The document in one of this document's frame elements. */
  async child(id: number): Promise<Frame> {
    const known = this.#children.get(id)
    if (known && !known.gone) return known
    const opened = await withDeadline(this.#openChild(id), ANSWER_MS, unresponsive)
    const raced = this.#children.get(id)
    if (raced && !raced.gone) return raced
    this.#children.set(id, opened)
    return opened
  }

  get readable(): boolean {
    return this.#surroundings.policy.mayRead(this.url)
  }

  #startBatch(): Batch {
    const calls: Call[] = []
    const sent = nextTurn()
    const outcomes = sent.then(() => {
      this.#batch = undefined
      return withDeadline(this.#send(calls), ANSWER_MS, unresponsive)
    })
    return { calls, sent, outcomes }
  }

  async #send(calls: Call[]): Promise<Outcome[]> {
    const reply = await this.#invoke({ functionDeclaration: CALL, arguments: [{ value: calls }], awaitPromise: true })
    if (reply.value === undefined) throw this.#lost()
    const { outcomes, secrets } = JSON.parse(reply.value)
    for (const secret of secrets) this.#surroundings.policy.sawSecret(secret)
    return outcomes
  }

  async #openChild(id: number): Promise<Frame> {
    try {
      const frameId = await this.world.frameIdIn(await this.callWithHandles('elementOf', [{ value: id }]))
      if (!frameId) throw new DocumentGone()
      const open = (session: CdpSession): Promise<Frame> =>
        Frame.open(session, frameId, this.#surroundings, { frame: this, id })
      return await open(this.session).catch(async () => open(await this.#surroundings.sessionOf(frameId)))
    } catch (error) {
      throw error instanceof CdpError ? new DocumentGone() : error
    }
  }

  async #invoke(request: Protocol.Runtime.CallFunctionOnRequest): Promise<Protocol.Runtime.RemoteObject> {
    if (this.retired) throw new DocumentGone()
    try {
      return await this.world.callOn({ objectId: this.#agent, ...request })
    } catch (error) {
      if (!(error instanceof CdpError)) throw error
      // Stopping a page's endless script ends our call too, but not the document.
      throw /terminated/i.test(error.message) ? unresponsive() : this.#lost()
    }
  }

  #lost(): DocumentGone {
    this.gone = true
    return new DocumentGone()
  }
}

function returned<T>({ value, thrown }: Outcome = {}): T {
  if (thrown !== undefined) throw scriptFailure(thrown)
  return value as T
}
