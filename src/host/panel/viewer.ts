import * as v from 'valibot'
import type { WebSocket } from 'ws'
import type { Chrome } from '../../cdp/chrome.ts'
import { BrowserError, ignoreGone, messageOf } from '../../cdp/errors.ts'
import type { Tab } from '../../cdp/tab.ts'
import type { HostMessage } from '../../protocol/stream.ts'
import { type PersonInput, type ViewerMessage, ViewerMessageSchema } from '../../protocol/viewer-messages.ts'
import { Secrets } from '../guards/secrets.ts'
import type { Workspace } from '../workspace/workspace.ts'
import { Control } from './control.ts'
import { Focus } from './focus.ts'
import { FrameOutbox } from './frame-outbox.ts'
import { Pointing } from './pointing.ts'
import { panelStateOf } from './state.ts'
import { Viewers } from './viewers.ts'
import { type Pane, Watch, type Watcher } from './watch.ts'

/** Frames never pile up, but other messages would for a viewer that has stopped reading. It is cut off here. */
const MAX_UNREAD_BYTES = 16 * 2 ** 20

const IncomingSchema = v.pipe(v.string(), v.parseJson(), ViewerMessageSchema)

function modelIsWorking(): BrowserError {
  return new BrowserError('model-is-working', 'a model is working in this tab', 'Take over first.')
}

/** One open stream: it tells a DSH page the state of a conversation's panel, and does what the person asks there. */
export class Viewer implements Watcher {
  readonly workspace: Workspace
  readonly sessionId: string
  readonly outbox: FrameOutbox
  readonly #socket: WebSocket
  readonly #focus: Focus
  readonly #sent = new Map<string, string>()
  #chrome: Chrome | undefined
  #leaveChrome: (() => void)[] = []
  #pane: Pane | undefined
  #watch: Watch | undefined

  constructor(socket: WebSocket, workspace: Workspace, sessionId: string) {
    this.#socket = socket
    this.workspace = workspace
    this.sessionId = sessionId
    this.#focus = workspace.part(Focus)
    this.outbox = new FrameOutbox({
      send: (bytes) => this.#write(bytes),
      framesPerSecond: () => workspace.settings.get().streamFocusFps,
      stalled: () => socket.terminate(),
    })
    const refresh = (): void => this.refresh()
    refresh()
    const leave = [
      workspace.browser.onChange(refresh),
      workspace.settings.watch(refresh),
      workspace.part(Viewers).add(this),
    ]
    socket.on('message', (data, isBinary) => {
      this.#receive(isBinary ? undefined : String(data)).catch((error) => this.refuse(error))
    })
    socket.on('close', () => {
      for (const off of [...leave, ...this.#leaveChrome]) off()
      this.#watch?.dispose()
    })
  }

  send(message: HostMessage): void {
    this.#write(JSON.stringify(message))
  }

  refuse(error: unknown): void {
    const code = error instanceof BrowserError ? error.code : 'browser-error'
    this.send({ type: 'refused', code, message: messageOf(error) })
  }

  refresh(): void {
    if (this.#socket.readyState !== this.#socket.OPEN) return
    this.#followChrome()
    this.#updateWatch()
    const changes = Object.entries(panelStateOf(this.workspace, this.sessionId, this.#watch)).filter(([key, value]) => {
      const before = this.#sent.get(key)
      return this.#sent.set(key, JSON.stringify(value)).get(key) !== before
    })
    if (changes.length > 0) this.send({ type: 'state', changes: Object.fromEntries(changes) })
  }

  #write(data: string | Uint8Array): void {
    if (this.#socket.bufferedAmount > MAX_UNREAD_BYTES) this.#socket.terminate()
    else this.#socket.send(data, ignoreGone)
  }

  #followChrome(): void {
    const { chrome } = this.workspace.browser
    if (chrome === this.#chrome) return
    for (const off of this.#leaveChrome) off()
    this.#chrome = chrome
    const refresh = (): void => this.refresh()
    this.#leaveChrome = chrome
      ? [
          chrome.on('tab-opened', (tab) => this.#opened(tab)),
          chrome.on('tab-changed', refresh),
          chrome.on('tab-closed', refresh),
        ]
      : []
  }

  /** As in a window, a pop-up that the person opened comes into view. */
  #opened(tab: Tab): void {
    const byPerson = tab.opener && tab.opener === this.#watch?.live?.tab && this.#focus.isInUse(this.sessionId)
    if (byPerson) this.#focus.show(this.sessionId, tab)
    else this.refresh()
  }

  #updateWatch(): void {
    const pane = this.#pane
    if (this.#watch && (!pane || this.#watch.filmstrip.chrome !== this.#chrome)) {
      this.#watch.dispose()
      this.#watch = undefined
    }
    if (!pane || !this.#chrome) return
    this.#watch ??= new Watch(this, this.#chrome, pane)
    const shown = this.#focus.shown(this.sessionId)
    this.#watch.update(shown, pane)
    if (shown && this.#modelHas(shown)) this.#watch.live?.dismissPicker()
  }

  #modelHas(tab: Tab): boolean {
    return this.#focus.isBusy(tab) && !this.workspace.part(Control).holds(tab)
  }

  async #receive(text: string | undefined): Promise<void> {
    const parsed = v.safeParse(IncomingSchema, text)
    if (!parsed.success)
      throw new BrowserError('bad-arguments', 'the message is not one of the stream’s', 'Reload DSH.')
    await this.#handle(parsed.output)
  }

  async #handle(message: ViewerMessage): Promise<unknown> {
    const { workspace, sessionId } = this
    switch (message.type) {
      case 'ack':
        return this.outbox.acknowledge()
      case 'watch':
      case 'unwatch':
        this.#pane = message.type === 'watch' ? message : undefined
        return this.refresh()
      case 'show':
        return this.#focus.show(sessionId, this.#tab(message.tab))
      case 'new-tab':
        return this.#focus.show(sessionId, await (await workspace.browser.require()).openTab())
      case 'close-tab':
        return this.#tab(message.tab).close()
      case 'bring-to-front':
        return this.#tab(message.tab).bringToFront()
      case 'dismiss-picker':
        return this.#watch?.live?.dismissPicker()
      case 'sign-in':
        return this.#signIn(message)
      case 'take-over':
        return workspace.part(Control).takeOver(sessionId)
      case 'hand-back':
        return workspace.part(Control).handBack(sessionId)
      case 'answer':
        return workspace.part(Viewers).answer(sessionId, message.question, message.option)
      case 'point':
        return this.#point(message)
      default:
        return this.#input(message)
    }
  }

  async #point({ tab, x, y, pick }: Extract<ViewerMessage, { type: 'point' }>): Promise<void> {
    const pointing = this.workspace.part(Pointing)
    if (pick) this.send(await pointing.pick(this.#tab(tab), { x, y }))
    else await pointing.hover(this.#tab(tab), { x, y }, (message) => this.send(message))
  }

  async #signIn({ tab, origin, username, password }: Extract<ViewerMessage, { type: 'sign-in' }>): Promise<void> {
    const live = this.#watch?.live
    if (live?.tab.id !== tab) return
    if (this.#modelHas(live.tab)) throw modelIsWorking()
    // The second is the header's spelling, which a page that shows its request would give away.
    for (const secret of [password, Buffer.from(`${username}:${password}`).toString('base64')])
      this.workspace.part(Secrets).remember(secret)
    await live.signIn.answer(origin, { username, password })
  }

  #input(input: PersonInput): void {
    const live = this.#watch?.live
    if (live?.tab.id !== input.tab) return
    const action = 'action' in input ? input.action : undefined
    // What was pressed before a step began must still be let go.
    if (action !== 'up' && this.#modelHas(live.tab)) {
      if (action === 'move') return
      throw modelIsWorking()
    }
    if (action !== 'move') this.#focus.viewOf(this.sessionId).lastInputAt = Date.now()
    live.input(input)
  }

  #tab(id: string): Tab {
    const tab = this.#chrome?.tab(id)
    if (!tab) throw new BrowserError('tab-not-found', 'that tab has closed', 'Choose another.')
    return tab
  }
}
