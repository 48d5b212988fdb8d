import { orGiveUp } from '../../../cdp/deadline.ts'
import { ignoreGone } from '../../../cdp/errors.ts'
import type { Tab } from '../../../cdp/tab.ts'
import type { PageElement } from '../../../page-driver/element.ts'
import type { Locator, Point, Target } from '../../../page-driver/types.ts'
import type { InputOf, PersonInput } from '../../../protocol/viewer-messages.ts'
import { Secrets } from '../../guards/secrets.ts'
import { parseAddress } from '../../guards/urls.ts'
import { Drivers } from '../../pipeline/drivers.ts'
import type { RecordedAction } from '../../pipeline/types.ts'
import type { Workspace } from '../../workspace/workspace.ts'
import { wordsOf } from '../words.ts'
import { isMultiline, keyMeaning, modifierNames, takesText } from './gestures.ts'

/** The person's input waits while its target is looked up. */
const LOOK_MS = 3000
const DRAG_PX = 10
/** A press on something taller that is no control is on empty space or a scroll bar. */
const EMPTY_SPACE_PX = 60
const UNKNOWN_CONTROL = 'nothing sets its control apart'

/** A control as it was just before the person's input reached it. */
interface Seen {
  element: PageElement
  locator?: Locator
  around: string[]
}

function addressOf({ url }: InputOf<'navigate'>): string {
  return parseAddress(url)?.href ?? url
}

/** Turns the person's presses and keys in the panel into the actions that a model would have taken. */
export class Recorder {
  readonly actions: RecordedAction[] = []
  readonly #workspace: Workspace
  readonly #tabs = new Set<Tab>()
  #tab: Tab | undefined
  /** The field that is being filled in. Its action holds the text that was last read from it. */
  #filling: { seen: Seen; action: RecordedAction } | undefined
  /** The field in which Enter was last pressed. */
  #entered: { seen: Seen; action: RecordedAction } | undefined
  #press: { seen: Seen; at: Point; action?: RecordedAction } | undefined

  constructor(workspace: Workspace) {
    this.#workspace = workspace
  }

  /** Call before the page gets the input. */
  async see(tab: Tab, input: PersonInput): Promise<void> {
    const isPassing = input.type === 'wheel' || (input.type === 'mouse' && input.action === 'move')
    if (isPassing || (tab.dialog && input.type !== 'dialog')) return
    const isRelease = (input.type === 'mouse' || input.type === 'key') && input.action === 'up'
    if (tab !== this.#tab && isRelease) return
    if (tab !== this.#tab && (await this.#enter(tab, input))) return

    if (input.type === 'mouse') await (isRelease ? this.#release(input) : this.#pressAt(input))
    else if (input.type === 'key') await (isRelease ? this.#readField() : this.#key(input))
    else if (input.type === 'text' || input.type === 'paste' || input.type === 'compose') await this.#edit(input)
    else if (input.type === 'choose') await this.#choose(input.value)
    else if (input.type !== 'copy') await this.#browserAction(input)
  }

  async finish(): Promise<void> {
    await this.#endField()
    const last = this.actions.at(-1)
    if (last && this.#tab && !this.#tab.closed) last.endUrl = this.#tab.url
  }

  /** Notes the move to another tab. True if that was all that the input did. */
  async #enter(tab: Tab, input: PersonInput): Promise<boolean> {
    await this.#endField()
    const isFirst = this.#tab === undefined
    const isKnown = this.#tabs.has(tab) || (tab.opener !== undefined && this.#tabs.has(tab.opener))
    this.#tabs.add(tab)
    this.#tab = tab
    const opens = !isKnown && input.type === 'navigate'
    if (isKnown) this.#add('select_tab', {})
    else this.#add(isFirst ? 'navigate' : 'open_tab', { url: opens ? addressOf(input) : tab.url })
    return opens
  }

  async #pressAt({ x, y, button, count, modifiers }: InputOf<'mouse'>): Promise<void> {
    const before = this.#press
    if (count > 1 && before?.action?.tool === 'click') {
      before.action.args.count = count
      return
    }
    const seen = await this.#look({ point: { x, y } })
    this.#press = seen && { seen, at: { x, y } }
    const facts = seen?.element.facts
    if (facts && facts.ref === this.#filling?.seen.element.facts.ref) return
    await this.#endField()
    if (facts?.role === 'text' && !seen?.locator && Number(seen?.element.box.height) > EMPTY_SPACE_PX) return

    const isToggle = button === 'left' && /^(checkbox|switch)$/.test(facts?.role ?? '') && facts?.field
    const args = { ...(button !== 'left' && { button }), ...(modifiers > 0 && { modifiers: modifierNames(modifiers) }) }
    const action = isToggle
      ? this.#addOn(seen, 'type', { text: String(facts.field?.value !== 'true') })
      : this.#addOn(seen, 'click', args)
    if (this.#press) this.#press.action = action
    if (seen && facts?.field?.type === 'range') this.#beginField(seen)
  }

  async #release({ x, y }: InputOf<'mouse'>): Promise<void> {
    const { seen, at, action } = this.#press ?? {}
    if (!seen || !at || action?.tool !== 'click' || Math.hypot(x - at.x, y - at.y) < DRAG_PX) return
    const { facts, box } = seen.element
    const stayedInside = x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height
    if (stayedInside || takesText(facts)) return
    const end = await this.#look({ point: { x, y } })
    // What is dragged often follows the pointer, and then hides where it lands.
    const to = end?.element.facts.ref === facts.ref ? undefined : end?.locator
    Object.assign(action, { tool: 'drag', args: {}, to }, !to && { unreplayable: UNKNOWN_CONTROL })
  }

  async #key(input: InputOf<'key'>): Promise<void> {
    const seen = await this.#focused()
    const meaning = keyMeaning(input, seen?.element.facts)
    if (meaning === 'nothing') return
    if (meaning === 'edit' && seen) return this.#continueField(seen)
    const typed = this.#filling
    await this.#endField()
    const key = [...modifierNames(input.modifiers), input.key === ' ' ? 'Space' : input.key].join('+')
    if (meaning === 'leave') return
    if (key === 'Enter' && typed) {
      typed.action.args.submit = true
      this.#entered = typed
    } else if (seen?.element.facts.role === 'text') this.#add('press', { key })
    else this.#addOn(seen, 'press', { key })
  }

  async #edit({ type, text }: InputOf<'text' | 'paste' | 'compose'>): Promise<void> {
    const seen = await this.#focused()
    if (!seen?.element.facts.field) return
    await this.#continueField(seen)
    // No key comes up after these, so this stands until the field is read again, which a page that moves on prevents.
    const action = this.#filling?.action
    if (action && !action.secret && type !== 'compose') action.args.text += text
  }

  async #choose(label: string): Promise<void> {
    const seen = await this.#focused()
    if (seen) await this.#continueField(seen)
    const action = (seen && this.#filling?.action) ?? this.#addOn(seen, 'type', {})
    if (!action.secret) action.args.text = label
  }

  async #browserAction(input: InputOf<'dialog' | 'navigate' | 'history' | 'choose-files'>): Promise<void> {
    await this.#endField()
    if (input.type === 'dialog') this.#add('dialog', { accept: input.accept, text: input.text })
    else if (input.type === 'navigate') this.#add('navigate', { url: addressOf(input) })
    else if (input.type === 'history') {
      if (input.action !== 'stop') this.#add(input.action, {})
    } else {
      // The files are the person's own, so in a replay they open the chooser themselves.
      this.#dropClickOn(this.#press?.seen)
      this.#add('handoff', { reason: wordsOf(this.#workspace).chooseFiles })
    }
  }

  async #continueField(seen: Seen): Promise<void> {
    if (this.#filling?.seen !== seen) {
      await this.#endField()
      if (!this.#resumeAfterLineBreak(seen)) this.#beginField(seen)
    }
    await this.#readField()
  }

  /** Enter sends a chat message, and in other text areas breaks the line. Only what the field holds next tells which. */
  #resumeAfterLineBreak({ element: { facts } }: Seen): boolean {
    const entered = this.#entered
    if (!entered || entered.seen.element.facts.ref !== facts.ref || !isMultiline(facts) || !facts.field?.value)
      return false
    const since = this.actions.slice(entered.action.number)
    if (!since.every(({ args }) => args.key === 'Enter')) return false
    this.actions.length = entered.action.number
    delete entered.action.args.submit
    this.#filling = entered
    return true
  }

  #beginField(seen: Seen): void {
    this.#dropClickOn(seen)
    const action = this.#addOn(seen, 'type', { text: '' })
    if (seen.element.facts.field?.secret) action.secret = true
    this.#filling = { seen, action }
  }

  async #readField(): Promise<string | undefined> {
    if (!this.#filling || this.#tab?.dialog) return undefined
    const { seen, action } = this.#filling
    const text = await orGiveUp(seen.element.frame.call('readField', seen.element.id), LOOK_MS).catch(ignoreGone)
    if (text !== undefined && !action.secret) action.args.text = text
    return text
  }

  async #endField(): Promise<void> {
    const text = await this.#readField()
    if (text && this.#filling?.action.secret) this.#workspace.part(Secrets).remember(text)
    this.#filling = undefined
  }

  /** Filling a field in includes clicking it. */
  #dropClickOn(seen: Seen | undefined): void {
    const { action, seen: pressed } = this.#press ?? {}
    const isSame = pressed?.element.facts.ref === seen?.element.facts.ref
    if (isSame && action?.tool === 'click' && action === this.actions.at(-1)) this.actions.pop()
  }

  #focused(): Promise<Seen | undefined> {
    return this.#look({ focused: true })
  }

  async #look(target: Target): Promise<Seen | undefined> {
    const look = async (tab: Tab): Promise<Seen> => {
      const element = await (await this.#workspace.part(Drivers).of(tab)).inspect(target)
      const filling = this.#filling?.seen
      return element.facts.ref === filling?.element.facts.ref ? filling : { element, ...(await element.describe()) }
    }
    return this.#tab && orGiveUp(look(this.#tab), LOOK_MS).catch(ignoreGone)
  }

  #add(tool: string, args: RecordedAction['args']): RecordedAction {
    const url = this.#tab?.url ?? ''
    const last = this.actions.at(-1)
    if (last && tool === 'navigate') last.endUrl = url
    const action = { number: this.actions.length + 1, tool, args, url, endUrl: url }
    this.actions.push(action)
    return action
  }

  #addOn(seen: Seen | undefined, tool: string, args: RecordedAction['args']): RecordedAction {
    const control = seen?.locator ? { target: seen.locator, around: seen.around } : { unreplayable: UNKNOWN_CONTROL }
    return Object.assign(this.#add(tool, args), control)
  }
}
