import type { BrowserError, ErrorCode } from '../../../cdp/errors.ts'
import type { ParamValues, TextRead } from '../../../protocol/skills.ts'
import { codedError, dialogPending } from '../../pipeline/failures.ts'
import { runStep } from '../../pipeline/run-step.ts'
import type { Caller, Part, StepResult } from '../../pipeline/types.ts'
import type { Skill } from '../file/format.ts'
import { opensPage, type SkillStep } from '../file/steps.ts'
import type { UsableSkill } from '../file/store.ts'
import { callerForRun, confirmRun, confirmStep } from '../questions.ts'
import { accepted } from '../refusal/check.ts'
import { RowTabs } from './row-tabs.ts'
import { keepText } from './text-read.ts'
import { fillStep } from './values.ts'

const MOST_FAILURES_IN_A_ROW = 3
const QUIETLY = { observe: false, record: false }
/** After one of these the next row would fare no better, or is not wanted. */
const ENDS_THE_RUN = new Set<ErrorCode>([
  'cancelled',
  'denied',
  'needs-approval',
  'user-in-control',
  'dialog-pending',
  'browser-not-running',
  'chrome-not-installed',
  'chrome-version-unsupported',
  'chrome-ambiguous',
  'chrome-launch-failed',
])

/** One pass through the skill, with one set of values. */
export interface Row {
  steps: SkillStep[]
  /** How many steps are behind it. If it failed, that was in the next one. */
  finished: number
  /** The numbers of the steps that were not needed, or that the person did during a handoff. */
  passedOver: number[]
  /** What its steps read, and the files that they made. */
  texts: string[]
  /** What its last action reported. */
  report: Part[]
  error?: BrowserError
}

/** Runs a skill's steps through the pipeline, once for each set of values. */
export class Replay {
  /** The rows that have begun, in order. */
  readonly rows: Row[] = []
  readonly values: ParamValues[]
  readonly skill: Skill
  /** Set when the run has ended. */
  read: TextRead | undefined
  readonly #file: UsableSkill
  readonly #onProgress: () => void

  constructor(file: UsableSkill, values: ParamValues[], onProgress: () => void = () => {}) {
    this.#file = file
    this.skill = file.skill
    this.values = values
    this.#onProgress = onProgress
  }

  /** Throws only before the first step. A later failure is in its row. */
  async run(asker: Caller): Promise<void> {
    const caller = await callerForRun(asker, this.#file)
    await confirmRun(caller, this.skill, this.values)
    let before: RowTabs | undefined
    for (const values of this.values) {
      const steps = this.skill.steps.map((step) => fillStep(step, values))
      const row: Row = { steps, finished: 0, passedOver: [], texts: [], report: [] }
      this.rows.push(row)
      try {
        if (before) await this.#backToFirstTab(caller, before, steps)
        before = new RowTabs(caller)
        await leaveOldPage(caller, steps[0] as SkillStep, before)
        await this.#runRow(caller, row, before)
      } catch (error) {
        row.error = codedError(error, caller)
        if (!this.#canGoOn(row.error)) break
      }
    }
    this.read = await keepText(
      caller,
      this.skill.name,
      this.rows.map((row) => row.texts),
    )
  }

  /** Only a skill that starts from an address can leave a failed row behind. */
  #canGoOn({ code }: BrowserError): boolean {
    const failures = this.rows.slice(-MOST_FAILURES_IN_A_ROW).filter((row) => row.error).length
    return opensPage(this.skill.steps[0] as SkillStep) && !ENDS_THE_RUN.has(code) && failures < MOST_FAILURES_IN_A_ROW
  }

  /** Hundreds of rows must not leave hundreds of tabs. */
  async #backToFirstTab(caller: Caller, before: RowTabs, steps: SkillStep[]): Promise<void> {
    const [first, ...opened] = before.all()
    if (!first) return
    for (const tab of opened) await runStep(caller, { tool: 'close_tab', args: { tab: tab.id } }, QUIETLY)
    if (before.current !== first) await runStep(caller, { tool: 'select_tab', args: { tab: first.id } }, QUIETLY)
    if (steps[0]?.tool === 'open_tab') steps[0] = { ...steps[0], tool: 'navigate' }
  }

  async #runRow(caller: Caller, row: Row, tabs: RowTabs): Promise<void> {
    const { steps } = row
    const lastAction = steps.findLastIndex((step) => step.tool !== 'wait')
    while (row.finished < steps.length) {
      this.#onProgress()
      const index = row.finished
      const resumeAt = stepAfterPersonsPart(steps, index, tabs)
      if (resumeAt > index) {
        while (row.finished < resumeAt) row.passedOver.push(++row.finished)
        continue
      }
      const observe = this.values.length === 1 && index === lastAction
      const result = await this.#runStep(caller, steps, index, tabs, observe)
      tabs.noteCurrent()
      row.texts.push(...outputOf(result))
      if (observe && result.text === undefined)
        row.report = result.parts.filter((part) => !result.downloads?.includes(part))
      const tab = tabs.current
      // An alert that the recording never met is the site saying no.
      if (tab?.dialog && steps[index + 1]?.tool !== 'dialog') throw dialogPending(caller.workspace, tab, tab.dialog)
      row.finished++
    }
  }

  async #runStep(
    caller: Caller,
    steps: SkillStep[],
    index: number,
    tabs: RowTabs,
    observe: boolean,
  ): Promise<StepResult> {
    const step = steps[index] as SkillStep
    const { page, ...action } = step
    await confirmStep(caller, this.skill, step, index + 1)
    if (page !== undefined) await tabs.waitForPage(page)
    if (step.tool === 'select_tab') {
      action.args = { tab: (await tabs.waitForTab(String(step.args.url))).id }
    }
    if (step.tool === 'dialog') await tabs.waitForDialog()
    const checkPage = (): void => tabs.assertAt(page)
    // A single run is recorded, so that a model can finish it and save the repair.
    const options = { observe, record: this.values.length === 1 }
    return accepted(caller, { steps, index, tab: tabs.current }, () =>
      runStep(caller, { ...action, checkPage }, options),
    )
  }
}

/** Going to a hash route of the open page loads nothing, so the last run's form and messages would still be there. */
async function leaveOldPage(caller: Caller, { tool, args }: SkillStep, { current }: RowTabs): Promise<void> {
  const [document, route] = String(args.url).split('#')
  if (tool === 'navigate' && route !== undefined && current?.url.split('#')[0] === document)
    await runStep(caller, { tool, args: { url: 'about:blank' } }, QUIETLY)
}

function outputOf({ text, card, downloads = [] }: StepResult): string[] {
  const downloaded = downloads.map((part) => (typeof part === 'string' ? part : part.page)).join(' ')
  return [text, card?.file, downloaded].filter((output): output is string => Boolean(output))
}

/**
 * Steps on a page that needs the person, such as a sign-in, fall away when the tab is already on the page that comes
 * after it: the site let us straight through, or the person went on during the handoff. Gives the index to resume at.
 */
function stepAfterPersonsPart(steps: SkillStep[], index: number, tabs: RowTabs): number {
  const { page } = steps[index] as SkillStep
  const previous = steps[index - 1]
  const next = steps.findIndex((step, at) => at > index && step.page !== page)
  if (page === undefined || !previous || next < 0 || tabs.isAt(page)) return index
  const wasHandedOff = previous.tool === 'handoff' && previous.page === page
  const wasLetThrough = opensPage(previous) && steps.slice(index, next).some((step) => step.tool === 'handoff')
  return (wasHandedOff || wasLetThrough) && tabs.isAt(steps[next]?.page) ? next : index
}
