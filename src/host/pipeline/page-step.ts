/** One step in one tab: checks, the target, the guards, the work, and what came of it. */
import { unlessAborted } from '../../cdp/deadline.ts'
import { BrowserError, ignoreGone } from '../../cdp/errors.ts'
import type { Tab } from '../../cdp/tab.ts'
import { Action } from '../../page-driver/acting/action.ts'
import { notLoaded } from '../../page-driver/acting/going.ts'
import { arrival } from '../../page-driver/acting/settling.ts'
import type { PageDriver } from '../../page-driver/driver.ts'
import type { PageElement } from '../../page-driver/element.ts'
import { revive } from '../../page-driver/recovery.ts'
import { Downloads } from '../files/downloads.ts'
import { Fence } from '../guards/fence.ts'
import { Secrets } from '../guards/secrets.ts'
import { Control } from '../panel/control.ts'
import { aftermathOf } from './aftermath.ts'
import { approve, type Elements } from './approval.ts'
import { Conversations } from './conversations.ts'
import { checkTabUrl } from './current-tab.ts'
import { Drivers } from './drivers.ts'
import { crashed, dialogPending, dialogText, explain } from './failures.ts'
import { StepFailure } from './output.ts'
import { type Draft, draftOf } from './recording.ts'
import { StepClock } from './step-clock.ts'
import type { PageCall, PageTool } from './tool.ts'
import type { Caller, Intent, Part, Step, StepOptions, StepResult } from './types.ts'

/** Failures after which the model needs to see what the attempt did to the page. */
const SHOWS_PAGE = new Set(['value-mismatch', 'target-unsuitable', 'wait-timeout'])

export interface PageOutcome {
  result: StepResult
  draft?: Draft
  popups: Tab[]
}

type Args = Step['args']

export class PageStep {
  readonly #tool: PageTool<Args>
  readonly #step: Step
  readonly #caller: Caller
  readonly #tab: Tab
  readonly #options: Required<StepOptions>
  readonly #clock: StepClock
  #action: Action | undefined
  #downloadClaim: ReturnType<Downloads['claim']> | undefined
  #elements: Elements = {}
  #draft: Promise<Draft> | undefined
  #result: StepResult | undefined
  #answered = false

  constructor(tool: PageTool<Args>, step: Step, caller: Caller, tab: Tab, options: Required<StepOptions>) {
    this.#tool = tool
    this.#step = step
    this.#caller = caller
    this.#tab = tab
    this.#options = options
    this.#clock = new StepClock(caller.signal)
  }

  async run(): Promise<PageOutcome> {
    const tab = this.#tab
    const clock = this.#clock
    const offs = [
      tab.on('dialog', (dialog) => clock.stop(dialogPending(this.#caller.workspace, tab, dialog))),
      tab.on('crashed', () => clock.stop(crashed(tab))),
      tab.on('closed', () => clock.stop(new BrowserError('page-changed', 'the tab closed', 'Use list_tabs.'))),
    ]
    const awake = tab.keepAwake()
    try {
      const result = await unlessAborted(this.#perform(awake), clock.signal).catch((error) => this.#interrupted(error))
      return { result, draft: await this.#draft, popups: this.#action?.popups ?? [] }
    } finally {
      for (const off of offs) off()
      clock.stop()
      this.#action?.end()
      void this.#downloadClaim?.then((release) => release(this.#action?.driver.knownTop))
      void awake.then((release) => release())
    }
  }

  async #perform(awake: Promise<unknown>): Promise<StepResult> {
    const [tool, tab] = [this.#tool, this.#tab]
    await this.#enter()
    const action = tool.answerDialog ? await this.#answerDialog() : await this.#takeAim(awake)
    const { driver, sight, signal } = action
    const { element, dropTarget } = this.#elements
    const approve: PageCall['approve'] = async (intent, other) => {
      const again = async (): Promise<Elements> => ({
        element: other && (await driver.inspect({ ref: other.facts.ref })),
      })
      return (await this.#approve({ ...intent, effect: 'page' }, { element: other }, again)).element
    }
    const call: PageCall = {
      caller: this.#caller,
      tab,
      driver,
      sight,
      signal,
      maxChars: this.#maxChars,
      action,
      element,
      dropTarget,
      approve,
    }
    const result = await tool.run(this.#step.args, call).catch((error) => this.#withPage(error, action))
    this.#result = result
    if (tool.acts) return this.#finish(result, action)
    checkTabUrl(this.#caller.workspace, tab)
    return { ...result, card: this.#card }
  }

  async #enter(): Promise<void> {
    const [tool, tab, { workspace, sessionId }] = [this.#tool, this.#tab, this.#caller]
    workspace.part(Control).assertFree(sessionId, tab)
    if (tab.dialog && !tool.answerDialog) throw dialogPending(workspace, tab, tab.dialog)
    if (tab.crashed && !tool.leaves) throw crashed(tab)
    if (!tool.leaves) checkTabUrl(workspace, tab)
    await workspace.part(Fence).guard(tab)
    if (tab.crashed) await revive(tab)
  }

  async #takeAim(awake: Promise<unknown>): Promise<Action> {
    const [tool, { args }, { workspace }] = [this.#tool, this.#step, this.#caller]
    const [driver] = await Promise.all([workspace.part(Drivers).of(this.#tab), awake])
    if (!tool.leaves) {
      await arrival(driver, this.#clock.signal)
      this.#checkPage(driver)
    }
    const findAgain = (): Promise<Elements> => this.#find(driver)
    const elements = await findAgain()
    if (elements.element?.facts.field?.secret && typeof args.text === 'string')
      workspace.part(Secrets).remember(args.text)
    const effect = typeof tool.effect === 'function' ? tool.effect(args) : tool.effect
    this.#elements = await this.#approve({ tool: tool.name, args, effect }, elements, findAgain)
    return this.#begin(driver)
  }

  /** A page behind a dialog cannot be attached to, so a tab with no driver yet gets one only after the answer. */
  async #answerDialog(): Promise<Action> {
    const [tool, { args }, tab] = [this.#tool, this.#step, this.#tab]
    const { dialog } = tab
    if (!dialog) throw new BrowserError('no-dialog', `no dialog is open in ${tab.id}`, 'Take a snapshot.')
    await this.#approve({ tool: tool.name, args, effect: 'page', dialog }, {}, async () => ({}))
    const drivers = this.#caller.workspace.part(Drivers)
    const driver = drivers.attachedTo(tab)
    const early = driver && this.#begin(driver)
    this.#answered = true
    await tool.answerDialog?.(args, tab)
    const action = early ?? this.#begin(await drivers.of(tab))
    action.noteInput()
    return action
  }

  #begin(driver: PageDriver): Action {
    const { signal } = this.#clock
    signal.throwIfAborted()
    const isRecorded = this.#tool.recorded && this.#options.record && this.#step.args.cursor === undefined
    if (isRecorded) this.#draft = draftOf(this.#step, this.#tab.url, this.#elements)
    this.#action = new Action(driver, driver.sightOf(this.#caller.sessionId), signal)
    return this.#action
  }

  #checkPage({ navigation, log }: PageDriver): void {
    checkTabUrl(this.#caller.workspace, this.#tab)
    if (navigation.unreachableUrl === undefined || this.#tool.ignoresDocument) return
    const { status, failure } = log.document ?? {}
    throw notLoaded(status && status >= 400 ? `HTTP ${status}` : (failure ?? 'a network error'))
  }

  async #find(driver: PageDriver): Promise<Elements> {
    const [tool, { args, target: locator, to }] = [this.#tool, this.#step]
    const options = { fieldsFirst: tool.fills, signal: this.#clock.signal }
    const target = locator ? { locator } : tool.target?.(args)
    const destination = to ? { locator: to } : tool.dropTarget?.(args)
    const element: PageElement | undefined = target && (await driver.inspect(target, options))
    if (element && locator) element.patient = true
    if (element) await tool.aim?.(element, args)
    this.#step.checkPage?.()
    return { element, dropTarget: destination && (await driver.inspect(destination, options)) }
  }

  /** Once a step may act, what its tab downloads is the model's. */
  async #approve(
    intent: Pick<Intent, 'tool' | 'args' | 'effect' | 'dialog'>,
    elements: Elements,
    findAgain: () => Promise<Elements>,
  ): Promise<Elements> {
    const [caller, tab, clock, { acts, leaves = false }] = [this.#caller, this.#tab, this.#clock, this.#tool]
    const approved = await approve({ caller, tab, clock, intent, elements, findAgain })
    if (acts && !clock.signal.aborted)
      this.#downloadClaim ??= caller.workspace.part(Downloads).claim(caller, tab, leaves)
    await this.#downloadClaim
    return approved
  }

  async #finish(result: StepResult, action: Action): Promise<StepResult> {
    await action.settle()
    const { element } = this.#elements
    if (!action.navigated) {
      element?.frame.call('acceptOwnEffect', element.id, this.#tool.fills === true).catch(ignoreGone)
      await this.#caller.workspace.part(Downloads).awaitStart(action, element?.frame)
    }
    // A click may well be meant to clear the form.
    if (!this.#tool.fills || this.#step.args.submit) action.sight.filled.forget()
    this.#checkPage(action.driver)
    const leaving = action.popups.some((popup) => !popup.closed)
    const page = this.#options.observe && !leaving ? await action.sight.report(action, this.#maxChars) : []
    checkTabUrl(this.#caller.workspace, this.#tab)
    return {
      ...result,
      parts: [...result.parts, ...page, ...aftermathOf(this.#caller.workspace, action)],
      card: this.#card,
    }
  }

  async #withPage(error: unknown, action: Action): Promise<never> {
    if (!(error instanceof BrowserError) || !SHOWS_PAGE.has(error.code) || (!action.started && !this.#tool.waits))
      throw error
    this.#checkPage(action.driver)
    if (error.code === 'target-unsuitable' && this.#tool.name === 'type') await this.#recordOpening()
    const page = await action.sight.report(action, this.#maxChars).catch(() => [])
    throw new StepFailure(error, [...page, ...aftermathOf(this.#caller.workspace, action)])
  }

  /** A field that takes no keys was clicked open, and the steps that follow rely on that. */
  async #recordOpening(): Promise<void> {
    const { workspace, sessionId } = this.#caller
    const draft = await this.#draft
    const conversation = workspace.part(Conversations).get(sessionId)
    if (draft) conversation.record({ ...draft, tool: 'click', args: {}, endUrl: this.#tab.url })
  }

  /** An action that opens a dialog or closes its own tab has worked. Anything else that cuts a step short is a failure. */
  async #interrupted(error: unknown): Promise<StepResult> {
    const tab = this.#tab
    const acted =
      this.#tool.acts && (this.#action?.started || this.#answered || this.#tool.waits) && !this.#caller.signal.aborted
    const coded = await explain(error, tab, this.#caller)
    const { element } = this.#elements
    const said: Part[] = this.#result?.parts ?? (element ? ['Acted on:', { page: element.label }] : [])
    // A popup that closes is a fair end to a wait. A tab that closes is none, nor to a navigation.
    const mayClose = !this.#tool.leaves && (this.#tool.name !== 'wait' || tab.opener?.closed === false)
    if (acted && mayClose && coded.code === 'tab-not-found')
      return { parts: [...said, `${tab.id} closed.`], card: this.#card }
    if (!acted || !tab.dialog || coded.code !== 'dialog-pending') throw coded
    return {
      parts: [
        ...said,
        { page: dialogText(this.#caller.workspace, tab.dialog) },
        'The page opened this dialog: answer it with dialog.',
      ],
      card: this.#card,
    }
  }

  get #maxChars(): number {
    return this.#caller.workspace.settings.get().snapshotMaxChars
  }

  get #card(): StepResult['card'] {
    return { control: this.#elements.element?.facts.name, site: URL.parse(this.#tab.url)?.host, ...this.#result?.card }
  }
}
