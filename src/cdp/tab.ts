import type { Protocol } from 'devtools-protocol'
import type { Chrome } from './chrome.ts'
import { orGiveUp, withDeadline } from './deadline.ts'
import { Emitter } from './emitter.ts'
import { BrowserError, ignoreGone } from './errors.ts'
import type { CdpSession } from './session.ts'
import { Wakefulness } from './wakefulness.ts'

const CLOSE_MS = 5000
const ANSWER_MS = 1000

export interface Dialog {
  type: Protocol.Page.DialogType
  message: string
  defaultPrompt: string
  url: string
}

export interface TabEvents {
  dialog: [Dialog]
  'dialog-closed': []
  crashed: []
  closed: []
  /** Its URL, title, dialog, `crashed` or `driven` changed. */
  changed: []
}

/** One page of the browser. Knowing a tab changes nothing in it: dialogs are reported, never answered unasked. */
export class Tab extends Emitter<TabEvents> {
  readonly chrome: Chrome
  readonly id: string
  readonly targetId: string
  /** Shared by all users of the tab. Its one screencast belongs to `keepAwake`; `attach` gives a session for another. */
  readonly session: CdpSession
  readonly opener: Tab | undefined
  url: string
  title: string
  dialog: Dialog | undefined
  /** It has no renderer: it crashed, or Chrome discarded it. */
  crashed = false
  /** Discarding a tab closes its target. This is the one that took its place, and its id. */
  replacement: Tab | undefined
  #driven: boolean
  readonly #wakefulness: Wakefulness

  constructor(chrome: Chrome, id: string, info: Protocol.Target.TargetInfo, session: CdpSession, opener?: Tab) {
    super()
    this.chrome = chrome
    this.id = id
    this.targetId = info.targetId
    this.session = session
    this.opener = opener
    this.url = info.url || 'about:blank'
    this.title = info.title
    this.#driven = opener?.driven ?? false
    this.#wakefulness = new Wakefulness(this)
    this.#follow()
  }

  get closed(): boolean {
    return this.session.detached
  }

  /** A model works in this tab, or in the one that opened it. */
  get driven(): boolean {
    return this.#driven
  }

  set driven(driven: boolean) {
    if (driven === this.#driven) return
    this.#driven = driven
    this.emit('changed')
  }

  /** For the browser: Chrome described this tab again. */
  update({ url, title }: Pick<Protocol.Target.TargetInfo, 'url' | 'title'>): void {
    if (!url || (url === this.url && title === this.title)) return
    this.url = url
    this.title = title
    this.emit('changed')
  }

  async answerDialog(accept: boolean, text?: string): Promise<void> {
    const { dialog } = this
    try {
      await this.session.send('Page.handleJavaScriptDialog', { accept, promptText: text ?? dialog?.defaultPrompt })
    } catch (cause) {
      throw new BrowserError('no-dialog', `no dialog is open in ${this.id}`, 'Take a snapshot.', { cause })
    }
    if (dialog && this.dialog === dialog) await orGiveUp(this.next('dialog-closed'), ANSWER_MS)
  }

  /** Runs the tab at full speed, hidden or not, until the returned function is called. Never rejects. */
  keepAwake(): Promise<() => void> {
    if (this.driven) void this.chrome.quiet.expect(this)
    return this.#wakefulness.hold()
  }

  /** Runs mouse presses or keys in such a way that the window is not raised. */
  quietly<T>(input: () => Promise<T>): Promise<T> {
    return this.chrome.quiet.around(this, input)
  }

  /** A session of the caller's own, which ends with the tab or with `detach`. */
  async attach(): Promise<{ session: CdpSession; detach(): void }> {
    const { connection } = this.chrome
    const { sessionId } = await connection.root.send('Target.attachToTarget', {
      targetId: this.targetId,
      flatten: true,
    })
    return {
      session: connection.session(sessionId),
      detach: () => void connection.root.send('Target.detachFromTarget', { sessionId }).catch(ignoreGone),
    }
  }

  /** Closes it without asking the page. The last tab is replaced by a blank one, or the browser would go with it. */
  async close(): Promise<void> {
    if (this.closed) return
    const closed = this.next('closed')
    if (this.chrome.tabs().length === 1) await this.chrome.openTab()
    this.chrome.connection.root.send('Target.closeTarget', { targetId: this.targetId }).catch(ignoreGone)
    await withDeadline(
      closed,
      CLOSE_MS,
      () => new BrowserError('page-unresponsive', `${this.id} did not close`, 'Work in another tab.'),
    )
  }

  /** The one operation that raises the window and takes the focus. */
  async bringToFront(): Promise<void> {
    await this.chrome.send('Target.activateTarget', { targetId: this.targetId })
  }

  /** Resolves at the next such event. */
  next(event: 'closed' | 'dialog-closed'): Promise<void> {
    return new Promise((resolve) => {
      const off = this.on(event, () => {
        off()
        resolve()
      })
    })
  }

  #follow(): void {
    const { session } = this
    session.on('Page.javascriptDialogOpening', ({ type, message, defaultPrompt = '', url }) => {
      this.dialog = { type, message, defaultPrompt, url }
      this.emit('dialog', this.dialog)
      this.emit('changed')
    })
    session.on('Page.javascriptDialogClosed', () => this.#forgetDialog())
    session.on('Inspector.targetCrashed', () => {
      this.crashed = true
      this.#forgetDialog()
      this.emit('crashed')
      this.emit('changed')
    })
    const revived = (): void => {
      if (!this.crashed) return
      this.crashed = false
      this.emit('changed')
    }
    session.on('Inspector.targetReloadedAfterCrash', revived)
    // All that a discarded tab says when it is loaded again.
    session.on('Page.frameNavigated', revived)
    session.on('detached', () => this.emit('closed'))
    // Not awaited: the browser takes note at once, while a stuck or paused page would never reply.
    session.send('Page.enable').catch(ignoreGone)
    session.send('Inspector.enable').catch(ignoreGone)
  }

  #forgetDialog(): void {
    if (!this.dialog) return
    this.dialog = undefined
    this.emit('dialog-closed')
    this.emit('changed')
  }
}
