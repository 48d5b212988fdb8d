import { Emitter } from '../../cdp/emitter.ts'
import type { Tab } from '../../cdp/tab.ts'
import type { Box } from '../../page-driver/types.ts'
import { drive, isPersonsTab } from '../guards/persons-tabs.ts'
import type { RecordedAction } from './types.ts'

const MAX_ACTIONS = 1000
const MAX_CONVERSATIONS = 200

export interface ConversationEvents {
  tab: [sessionId: string, tab: Tab]
  action: [sessionId: string, tab: Tab, action: { tool: string; box?: Box; asking?: boolean }]
  busy: [sessionId: string, busy: boolean]
}

/** One session's place in the workspace's browser, and what it has done there. */
export class Conversation {
  /** The latest actions, oldest first. */
  readonly actions: RecordedAction[] = []
  readonly #id: string
  readonly #events: Emitter<ConversationEvents>
  readonly #visited = new WeakSet<Tab>()
  #tab: Tab | undefined
  #earlier: Tab[] = []
  #steps = 0

  constructor(id: string, events: Emitter<ConversationEvents>) {
    this.#id = id
    this.#events = events
  }

  /** Its current tab, unless that has closed. */
  get tab(): Tab | undefined {
    while (this.#tab?.replacement) {
      // It belongs to whoever had the tab that it replaces.
      this.#tab.replacement.driven ||= !isPersonsTab(this.#tab)
      this.select(this.#tab.replacement)
    }
    return this.#tab?.closed ? undefined : this.#tab
  }

  /** Its current tab, if that has closed and no other has been chosen since. */
  get closedTab(): Tab | undefined {
    return this.tab ? undefined : this.#tab
  }

  select(tab: Tab): void {
    drive(tab)
    this.#visited.add(tab)
    if (this.#tab === tab) return
    this.#earlier = [...this.#earlier, this.#tab].filter((each): each is Tab => each?.closed === false && each !== tab)
    this.#tab = tab
    this.#events.emit('tab', this.#id, tab)
  }

  /** The open tab that it worked in last before the current one. */
  get previousTab(): Tab | undefined {
    return this.#earlier.findLast((tab) => !tab.closed)
  }

  hasVisited(tab: Tab): boolean {
    return this.#visited.has(tab)
  }

  record(action: Omit<RecordedAction, 'number'>): number {
    const number = (this.actions.at(-1)?.number ?? 0) + 1
    this.actions.push({ ...action, number })
    if (this.actions.length > MAX_ACTIONS) this.actions.shift()
    return number
  }

  /** Steps nest, and only the outermost makes the conversation busy or idle. */
  async whileBusy<T>(work: () => Promise<T>): Promise<T> {
    if (this.#steps++ === 0) this.#events.emit('busy', this.#id, true)
    try {
      return await work()
    } finally {
      if (--this.#steps === 0) this.#events.emit('busy', this.#id, false)
    }
  }
}

export class Conversations extends Emitter<ConversationEvents> {
  readonly #byId = new Map<string, Conversation>()

  get(sessionId: string): Conversation {
    const conversation = this.#byId.get(sessionId) ?? new Conversation(sessionId, this)
    this.#byId.delete(sessionId)
    this.#byId.set(sessionId, conversation)
    if (this.#byId.size > MAX_CONVERSATIONS) this.#byId.delete(this.#byId.keys().next().value as string)
    return conversation
  }
}
