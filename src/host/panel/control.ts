import { abortError, unlessAborted } from '../../cdp/deadline.ts'
import { BrowserError } from '../../cdp/errors.ts'
import type { Tab } from '../../cdp/tab.ts'
import type { Caller } from '../pipeline/types.ts'
import type { Workspace } from '../workspace/workspace.ts'
import { Focus } from './focus.ts'
import { Viewers } from './viewers.ts'

interface Takeover {
  reason?: string
  /** Told whether the person handed back, or the browser went away. */
  waiting: Set<(handedBack: boolean) => void>
}

/** Who may act in a workspace's browser: the person pauses a conversation's model from "Take over" to "Hand back". */
export class Control {
  readonly #takeovers = new Map<string, Takeover>()
  readonly #viewers: Viewers
  readonly #focus: Focus
  readonly dispose: () => void

  constructor(workspace: Workspace) {
    this.#viewers = workspace.part(Viewers)
    this.#focus = workspace.part(Focus)
    this.dispose = workspace.browser.onChange(() => {
      if (workspace.browser.chrome) return
      for (const sessionId of [...this.#takeovers.keys()]) this.#end(sessionId, false)
    })
  }

  assertFree(sessionId: string, tab?: Tab): void {
    if (!(tab && this.holds(tab)) && !this.#takeovers.has(sessionId)) return
    throw new BrowserError(
      'user-in-control',
      'the person has taken over the browser',
      'Call handoff to wait until they hand it back, or end your turn.',
    )
  }

  /** Whether the tab is in the person's hands, so that other conversations must leave it alone too. */
  holds(tab: Tab): boolean {
    const views = [...this.#takeovers.keys()].map((sessionId) => this.#focus.viewOf(sessionId))
    return views.some(({ shown, modelTab }) => tab === shown || tab === modelTab)
  }

  takeoverOf(sessionId: string): { reason?: string } | undefined {
    const takeover = this.#takeovers.get(sessionId)
    return takeover && { reason: takeover.reason }
  }

  takeOver(sessionId: string): void {
    this.#begin(sessionId)
    this.#viewers.refresh(sessionId)
  }

  handBack(sessionId: string): void {
    this.#end(sessionId, true)
  }

  /**
   * Asks the person to take over, and resolves when they hand back.
   * @param elsewhere - asks outside the panel too, and resolves once the person is done there.
   */
  async handOff(caller: Caller, reason: string, elsewhere?: (signal: AbortSignal) => Promise<void>): Promise<void> {
    const { sessionId, signal } = caller
    if (signal.aborted) throw abortError(signal)
    const personBeganIt = this.#takeovers.has(sessionId)
    const takeover = this.#begin(sessionId)
    takeover.reason = reason
    const view = this.#focus.viewOf(sessionId)
    if (!personBeganIt) view.shown = view.modelTab ?? view.shown
    this.#viewers.openPanel(sessionId)
    this.#viewers.refresh(sessionId)

    const finished = new AbortController()
    const ways = [new Promise<boolean>((resolve) => takeover.waiting.add(resolve))]
    if (elsewhere) ways.push(elsewhere(AbortSignal.any([signal, finished.signal])).then(() => true))
    let handedBack: boolean
    try {
      handedBack = await unlessAborted(Promise.race(ways), signal)
    } catch (error) {
      takeover.reason = undefined
      if (personBeganIt) this.#viewers.refresh(sessionId)
      else this.#end(sessionId, false)
      throw error
    } finally {
      finished.abort()
    }
    if (!handedBack) {
      throw new BrowserError('browser-not-running', 'the browser closed before it was handed back', 'Ask the person.')
    }
    this.handBack(sessionId)
  }

  #begin(sessionId: string): Takeover {
    const takeover = this.#takeovers.get(sessionId) ?? { waiting: new Set() }
    this.#takeovers.set(sessionId, takeover)
    return takeover
  }

  #end(sessionId: string, handedBack: boolean): void {
    for (const resolve of this.#takeovers.get(sessionId)?.waiting ?? []) resolve(handedBack)
    this.#takeovers.delete(sessionId)
    this.#viewers.refresh(sessionId)
  }
}
