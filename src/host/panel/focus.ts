import type { Tab } from '../../cdp/tab.ts'
import type { Mark, Rect } from '../../protocol/stream.ts'
import { Conversations } from '../pipeline/conversations.ts'
import type { Workspace } from '../workspace/workspace.ts'
import { Viewers } from './viewers.ts'

const MARK_MS = 1200
/** For this long after the person's input, the view is not pulled away from them. */
const IN_USE_MS = 10_000

/** What one conversation's panel looks at. It outlives a reload of DSH's page. */
export interface View {
  shown?: Tab
  modelTab?: Tab
  busy: boolean
  mark?: Mark
  markTimer?: NodeJS.Timeout
  lastInputAt: number
}

/** Decides which tab each conversation's panel shows: the one its model works in, until the person picks another. */
export class Focus {
  readonly #workspace: Workspace
  readonly #viewers: Viewers
  readonly #views = new Map<string, View>()
  #markSerial = 0

  constructor(workspace: Workspace) {
    this.#workspace = workspace
    this.#viewers = workspace.part(Viewers)
    const conversations = workspace.part(Conversations)
    conversations.on('tab', (sessionId, tab) => this.#follow(sessionId, tab))
    conversations.on('action', (sessionId, tab, { box, asking = false }) => this.#mark(sessionId, tab, box, asking))
    conversations.on('busy', (sessionId, busy) => this.#setBusy(sessionId, busy))
  }

  viewOf(sessionId: string): View {
    const view = this.#views.get(sessionId) ?? {
      modelTab: this.#workspace.part(Conversations).get(sessionId).tab,
      busy: false,
      lastInputAt: 0,
    }
    this.#views.set(sessionId, view)
    return view
  }

  /** When the shown tab closes, the one that opened it takes its place. */
  shown(sessionId: string): Tab | undefined {
    const view = this.viewOf(sessionId)
    const candidates = [view.shown, view.shown?.opener, view.modelTab, this.#workspace.browser.chrome?.tabs().at(-1)]
    view.shown = candidates.find((tab) => tab && !tab.closed)
    return view.shown
  }

  show(sessionId: string, tab: Tab): void {
    this.viewOf(sessionId).shown = tab
    this.#viewers.refresh(sessionId)
  }

  isInUse(sessionId: string): boolean {
    return Date.now() - this.viewOf(sessionId).lastInputAt < IN_USE_MS
  }

  /** Whether any conversation has a step running in this tab. */
  isBusy(tab: Tab): boolean {
    return [...this.#views.values()].some((view) => view.busy && view.modelTab === tab)
  }

  dispose(): void {
    for (const view of this.#views.values()) clearTimeout(view.markTimer)
  }

  #follow(sessionId: string, tab: Tab): void {
    const view = this.viewOf(sessionId)
    const personIsElsewhere = this.isInUse(sessionId) && view.shown !== view.modelTab && tab === view.modelTab
    view.modelTab = tab
    if (!personIsElsewhere) view.shown = tab
    this.#viewers.refresh(sessionId)
  }

  #mark(sessionId: string, tab: Tab, box: Rect | undefined, asking: boolean): void {
    const view = this.viewOf(sessionId)
    if (box || view.mark?.asking) {
      clearTimeout(view.markTimer)
      view.mark = box && { serial: ++this.#markSerial, tab: tab.id, box, asking }
      if (!asking) view.markTimer = setTimeout(() => this.#unmark(sessionId), MARK_MS)
    }
    if (asking) view.shown = tab
    this.#follow(sessionId, tab)
  }

  #setBusy(sessionId: string, busy: boolean): void {
    const view = this.viewOf(sessionId)
    view.busy = busy
    if (!busy && view.mark?.asking) view.mark = undefined
    this.#viewers.refresh(sessionId)
  }

  #unmark(sessionId: string): void {
    this.viewOf(sessionId).mark = undefined
    this.#viewers.refresh(sessionId)
  }
}
