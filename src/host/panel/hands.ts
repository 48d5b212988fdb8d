import { orGiveUp } from '../../cdp/deadline.ts'
import { ignoreGone } from '../../cdp/errors.ts'
import type { CdpSession } from '../../cdp/session.ts'
import type { Tab } from '../../cdp/tab.ts'
import type { Point } from '../../page-driver/types.ts'
import { type HostMessage, MODIFIER } from '../../protocol/stream.ts'
import type { InputOf, PersonInput } from '../../protocol/viewer-messages.ts'
import { keyEventOf, translateModifiers } from './keys.ts'
import { navigate, travel } from './navigation.ts'
import { PageProbe } from './page-probe.ts'
import { Pickers } from './pickers.ts'
import { Pointer } from './pointer.ts'

/** Chrome keeps the order of input, so a busy page's answer need not be waited out. */
const ANSWER_MS = 1000
const CURSOR_EVERY_MS = 100

/** What the hands need of the viewer that they belong to. */
export interface HandsOwner {
  viewerIsMac: boolean
  browserIsMac: boolean
  send(message: HostMessage): void
  changed(): void
  pathOfFile(id: string): string
  /** Awaited just before input that does something is passed on. */
  announce(input: PersonInput): Promise<void>
}

/** Passes the person's input to one tab. Call it with one input at a time. */
export class Hands {
  readonly pickers: Pickers
  readonly #tab: Tab
  readonly #session: CdpSession
  readonly #owner: HandsOwner
  readonly #probe: PageProbe
  readonly #pointer: Pointer
  /** Buttons and keys that are down. A release whose press went to a picker or to the panel is not passed on. */
  readonly #pressed = new Set<string>()
  #cursorReadAt = 0

  constructor(tab: Tab, session: CdpSession, owner: HandsOwner) {
    this.#tab = tab
    this.#session = session
    this.#owner = owner
    this.#probe = new PageProbe(tab, session)
    this.#pointer = new Pointer(session)
    this.pickers = new Pickers(owner.changed)
  }

  /** @param isLate - whether another page has taken the place of the one that the input was meant for. */
  async dispatch(input: PersonInput, isLate: () => boolean): Promise<void> {
    const forTheFrame = input.type === 'dialog' || input.type === 'navigate' || input.type === 'history'
    if (!forTheFrame && (this.#tab.dialog || this.#tab.crashed)) return
    if (input.type === 'mouse') return this.#mouse({ ...input, modifiers: this.#modifiersOf(input) }, isLate)
    if (input.type === 'key') return this.#key({ ...input, modifiers: this.#modifiersOf(input) }, isLate)
    if ((input.type === 'text' || input.type === 'compose' || input.type === 'paste') && isLate()) return
    await this.#owner.announce(input.type === 'choose' ? { ...input, value: this.pickers.labelOf(input.value) } : input)
    await this.#answered(this.#perform(input))
  }

  dispose(): void {
    this.pickers.stopExpecting()
    this.#probe.dispose()
  }

  async #perform(input: Exclude<PersonInput, { type: 'mouse' | 'key' }>): Promise<unknown> {
    const session = this.#session
    switch (input.type) {
      case 'wheel': {
        const { x, y, deltaX, deltaY } = input
        const modifiers = this.#modifiersOf(input)
        return session.send('Input.dispatchMouseEvent', { type: 'mouseWheel', x, y, deltaX, deltaY, modifiers })
      }
      case 'compose': {
        const { text } = input
        return session.send('Input.imeSetComposition', { text, selectionStart: text.length, selectionEnd: text.length })
      }
      case 'text':
        return session.send('Input.insertText', { text: input.text })
      case 'paste': {
        const handled = await (await this.#probe.find(null)).call('paste', input.text)
        return handled || session.send('Input.insertText', { text: input.text })
      }
      case 'copy': {
        const text = await (await this.#probe.find(null)).call('copy', input.cut)
        return text && this.#owner.send({ type: 'copied', text })
      }
      case 'choose':
        return this.pickers.choose(input.value)
      case 'choose-files':
        return this.pickers.chooseFiles(input.files.map(this.#owner.pathOfFile))
      case 'dialog':
        return this.#tab.answerDialog(input.accept, input.text)
      case 'navigate':
        return navigate(this.#tab, input.url)
      case 'history':
        return travel(this.#tab, input.action)
    }
  }

  async #mouse(input: InputOf<'mouse'>, isLate: () => boolean): Promise<void> {
    if (input.action === 'move') {
      if (!input.buttons) this.#readCursor(input)
      await this.#answered(this.#pointer.send(input))
      return
    }
    if (input.action === 'up') {
      if (!this.#pressed.delete(input.button)) return
    } else {
      if (input.button === 'left' && (await this.#opensPicker({ x: input.x, y: input.y }, false, isLate))) return
      if (isLate()) return
      this.#pressed.add(input.button)
    }
    await this.#owner.announce(input)
    await this.#tab.quietly(() => this.#answered(this.#pointer.send(input)))
  }

  async #key(input: InputOf<'key'>, isLate: () => boolean): Promise<void> {
    const { key, action, modifiers } = input
    const activates = key === 'Enter' || key === ' '
    const opensList = activates || key === 'F4' || (key === 'ArrowDown' && modifiers === MODIFIER.alt)
    if (action === 'down' && opensList && (await this.#opensPicker(null, key === 'Enter', isLate))) return
    if (action === 'down' && isLate()) return
    if (action === 'down') this.#pressed.add(input.code)
    else if (!this.#pressed.delete(input.code)) return
    await this.#owner.announce(input)
    const press = (): Promise<void> =>
      this.#answered(this.#session.send('Input.dispatchKeyEvent', keyEventOf(input, this.#owner.browserIsMac)))
    await (activates ? this.#tab.quietly(press) : press())
  }

  /** Opens the picker of what is about to be activated, if it has one. If not, a file chooser may follow. */
  async #opensPicker(point: Point | null, listsOnly: boolean, isLate: () => boolean): Promise<boolean> {
    this.pickers.dismiss()
    this.pickers.expectFileChooser(this.#session)
    // While a tab waits for its server, Chrome keeps this question for the next page.
    const frame = await this.#probe.find(point).catch(ignoreGone)
    if (!frame || isLate()) return false
    this.pickers.expectFileChooser(frame.world.session)
    return (await this.pickers.open(frame, listsOnly).catch(ignoreGone)) ?? false
  }

  #readCursor({ x, y }: Point): void {
    if (Date.now() - this.#cursorReadAt < CURSOR_EVERY_MS) return
    this.#cursorReadAt = Date.now()
    this.#probe
      .cursorAt({ x, y })
      .then((cursor) => this.#owner.send({ type: 'cursor', cursor }))
      .catch(ignoreGone)
  }

  #modifiersOf({ modifiers }: { modifiers: number }): number {
    return translateModifiers(modifiers, this.#owner.viewerIsMac, this.#owner.browserIsMac)
  }

  /** Input that opens a dialog is not answered until the dialog is, and that answer is behind it in the queue. */
  async #answered(work: Promise<unknown>): Promise<void> {
    const { promise: dialog, resolve } = Promise.withResolvers<unknown>()
    const stopListening = this.#tab.on('dialog', resolve)
    await orGiveUp(Promise.race([work, dialog]), ANSWER_MS).finally(stopListening)
  }
}
