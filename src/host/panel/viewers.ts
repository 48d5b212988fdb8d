import { randomUUID } from 'node:crypto'
import { unlessAborted } from '../../cdp/deadline.ts'
import { BrowserError } from '../../cdp/errors.ts'
import type { Tab } from '../../cdp/tab.ts'
import type { HostMessage, PanelQuestion } from '../../protocol/stream.ts'
import type { PersonInput } from '../../protocol/viewer-messages.ts'
import type { Ask } from '../pipeline/types.ts'

/** One open stream. */
export interface ViewerLink {
  readonly sessionId: string
  send(message: HostMessage): void
  /** Sends whatever changed in the panel's state. */
  refresh(): void
}

/** Sees the person's input before the page does. A `choose` carries the option's label, and its field has the focus. */
export type Interceptor = (tab: Tab, input: PersonInput) => Promise<void>

interface OpenQuestion {
  sessionId: string
  question: PanelQuestion
  answer(option: string | undefined): void
}

/** How long a request to open the panel waits for its conversation's page to connect. */
const OPEN_REQUEST_LIFE_MS = 30_000

/** The DSH pages that are connected to a workspace. Everything here is addressed to one conversation. */
export class Viewers {
  readonly #links = new Set<ViewerLink>()
  readonly #openRequestedAt = new Map<string, number>()
  readonly #questions = new Set<OpenQuestion>()
  readonly #interceptors = new Map<string, Interceptor>()

  add(link: ViewerLink): () => void {
    this.#links.add(link)
    const requestedAt = this.#openRequestedAt.get(link.sessionId) ?? 0
    this.#openRequestedAt.delete(link.sessionId)
    if (Date.now() - requestedAt < OPEN_REQUEST_LIFE_MS) link.send({ type: 'open-panel' })
    return () => this.#links.delete(link)
  }

  isConnected(sessionId: string): boolean {
    return this.#linksOf(sessionId).length > 0
  }

  openPanel(sessionId: string): void {
    if (this.isConnected(sessionId)) this.send(sessionId, { type: 'open-panel' })
    else this.#openRequestedAt.set(sessionId, Date.now())
  }

  send<Message extends HostMessage>(sessionId: string, message: Message): void {
    for (const link of this.#linksOf(sessionId)) link.send(message)
  }

  /** To every conversation of the workspace. */
  broadcast<Message extends HostMessage>(message: Message): void {
    for (const link of this.#links) link.send(message)
  }

  refresh(sessionId: string): void {
    for (const link of this.#linksOf(sessionId)) link.refresh()
  }

  /** Asks in the conversation's panel. A question outlives a reload of the page. */
  ask(sessionId: string): Ask {
    return async (question, signal) => {
      if (!this.isConnected(sessionId)) {
        throw new BrowserError(
          'needs-approval',
          'no panel is open to ask in',
          'Open the conversation and run it again.',
        )
      }
      const { promise: answered, resolve: answer } = Promise.withResolvers<string | undefined>()
      const open = { sessionId, question: { ...question, id: randomUUID() }, answer }
      this.#questions.add(open)
      this.openPanel(sessionId)
      this.refresh(sessionId)
      try {
        return await unlessAborted(answered, signal)
      } finally {
        this.#questions.delete(open)
        this.refresh(sessionId)
      }
    }
  }

  questionsOf(sessionId: string): PanelQuestion[] {
    return [...this.#questions].filter((open) => open.sessionId === sessionId).map((open) => open.question)
  }

  /** Anything but one of the question's own options counts as a dismissal. */
  answer(sessionId: string, questionId: string, optionId: string | undefined): void {
    const open = [...this.#questions].find((each) => each.sessionId === sessionId && each.question.id === questionId)
    open?.answer(open.question.options.find((option) => option.id === optionId)?.id)
  }

  intercept(sessionId: string, interceptor: Interceptor): () => void {
    this.#interceptors.set(sessionId, interceptor)
    return () => {
      if (this.#interceptors.get(sessionId) === interceptor) this.#interceptors.delete(sessionId)
    }
  }

  interceptorOf(sessionId: string): Interceptor | undefined {
    return this.#interceptors.get(sessionId)
  }

  dispose(): void {
    for (const open of this.#questions) open.answer(undefined)
  }

  #linksOf(sessionId: string): ViewerLink[] {
    return [...this.#links].filter((link) => link.sessionId === sessionId)
  }
}
