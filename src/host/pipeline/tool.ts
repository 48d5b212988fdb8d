/** What a tool is. Everything that tools have in common happens in `run-step.ts`, so a definition stays short. */
import type * as v from 'valibot'
import type { Tab } from '../../cdp/tab.ts'
import type { Action } from '../../page-driver/acting/action.ts'
import type { PageDriver } from '../../page-driver/driver.ts'
import type { PageElement } from '../../page-driver/element.ts'
import type { Sight } from '../../page-driver/seeing/sight.ts'
import type { Target } from '../../page-driver/types.ts'
import type { Caller, Intent, Step, StepOptions, StepResult } from './types.ts'

export interface Definition<Args> {
  /** Without the prefix. */
  name: string
  description: string
  args: v.GenericSchema<unknown, Args>
  /** The tool is registered only while this setting is on. */
  setting?: 'allowEvaluate' | 'allowCdp' | 'allowExtract'
  /** A skill can repeat it, so a success is recorded and numbered, unless it only continues from a cursor. */
  recorded?: boolean
}

/** Works on the browser or the conversation, not in a page. */
export interface PlainTool<Args> extends Definition<Args> {
  kind: 'plain'
  run(args: Args, call: PlainCall): Promise<StepResult>
}

export interface PlainCall {
  caller: Caller
  /** False inside `steps` and replays, where only the last step reports the page. */
  observe: boolean
  /** Throws what `runStep` would for an unknown tool or bad arguments. */
  checkStep(step: Step): void
  /** Runs another step through the pipeline. */
  runStep(step: Step, options?: StepOptions): Promise<StepResult>
}

/** Works in the conversation's tab, in its turn, behind the guards. */
export interface PageTool<Args> extends Definition<Args> {
  kind: 'page'
  effect: Intent['effect'] | ((args: Args) => Intent['effect'])
  /** The element that it works on. A replay's locator stands in for it. */
  target?(args: NoInfer<Args>): Target | undefined
  dropTarget?(args: Args): Target
  /** Throws if the element cannot be worked, so that the person is not asked in vain. */
  aim?(element: PageElement, args: Args): Promise<unknown>
  /** Refuses bad input before a browser is started or anybody is asked, and may put arguments in their final form. */
  prepare?(args: Args, caller: Caller): Args | Promise<Args>
  /** It sends the tab to another page, so it may start where the page is forbidden or has crashed. */
  leaves?: boolean
  /** It starts the browser and opens a tab if need be, or always opens one. */
  opens?: 'if-none' | 'always'
  /** Answers the parked dialog, which stops every other tool. It comes before `run`, which needs a page that answers. */
  answerDialog?(args: Args, tab: Tab): Promise<void>
  /** Afterwards the pipeline waits for its effects and reports what changed. */
  acts?: boolean
  /** It fills a field, so a name means the field before it means a button. */
  fills?: boolean
  /** It sends nothing and lets time pass, so whatever happens meanwhile is its result: a dialog, a download. */
  waits?: boolean
  /** It does not look at the document, so it works where a page has failed to load. */
  ignoresDocument?: boolean
  run(args: Args, call: PageCall): Promise<StepResult>
}

export interface PageCall {
  caller: Caller
  tab: Tab
  driver: PageDriver
  sight: Sight
  /** Aborts when the call is cancelled, times out or meets a dialog. */
  signal: AbortSignal
  /** The budget of a result. */
  maxChars: number
  action: Action
  element: PageElement | undefined
  dropTarget: PageElement | undefined
  /** Puts a further act of the same step before the guards, and gives its element back as it is afterwards. */
  approve(intent: Pick<Intent, 'tool' | 'args' | 'dialog'>, element?: PageElement): Promise<PageElement | undefined>
}

// biome-ignore lint/suspicious/noExplicitAny: each tool has arguments of its own, which its schema checks.
export type Tool = PlainTool<any> | PageTool<any>

export function defineTool<Args>(tool: Omit<PlainTool<Args>, 'kind'>): PlainTool<Args> {
  return { kind: 'plain', ...tool }
}

export function definePageTool<Args>(tool: Omit<PageTool<Args>, 'kind'>): PageTool<Args> {
  return { kind: 'page', ...tool }
}
