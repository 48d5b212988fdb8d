import { abortError, unlessAborted } from '../../cdp/deadline.ts'
import { BrowserError } from '../../cdp/errors.ts'
import type { Tab } from '../../cdp/tab.ts'
import type { Caller } from '../pipeline/types.ts'
import type { Workspace } from '../workspace/workspace.ts'
import { Viewers } from './viewers.ts'

interface Takeover {
  /** The tab in the person's hands, which other conversations must leave alone too. */
  tab?: Tab
  reason?: string
  /** Told whether the person handed back, or the browser went away. */
  waiting: Set<(handedBack: boolean) => void>
}

/** Who may act in a workspace's browser: the person pauses a conversation's model from "Take over" to "Hand back". */
export class Control {
  readonly #takeovers = new Map<string, Takeover>()
  readonly #viewers: Viewers
  readonly dispose: () => void

  constructor(workspace: Workspace) {
    this.#viewers = workspace.part(Viewers)
    this.dispose = workspace.browser.onChange(() => {
      if (workspace.browser.chrome) return
      for (const sessionId of [...this.#takeovers.keys()]) this.#end(sessionId, false)
    })
  }

  assertFree(sessionId: string, tab?: Tab): void {
    const tabIsHeld = tab && [...this.#takeovers.values()].some((takeover) => takeover.tab === tab)
    if (!tabIsHeld && !this.#takeovers.has(sessionId)) return
    throw new BrowserError(
      'user-in-control',
      'the person has taken over the browser',
      'Call handoff to wait until they hand it back, or end your turn.',
    )
  }

  takeoverOf(sessionId: string): { reason?: string } | undefined {
    const takeover = this.#takeovers.get(sessionId)
    return takeover && { reason: takeover.reason }
  }

  /** Starts a takeover, or moves a running one to `tab`. */
  takeOver(sessionId: string, tab: Tab | undefined): void {
    this.#begin(sessionId).tab = tab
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
