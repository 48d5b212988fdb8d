/** A replay has no model to read the site's answer, so each press that may send something is checked here. */
import { isDeepStrictEqual } from 'node:util'
import { BrowserError, ignoreGone } from '../../../cdp/errors.ts'
import type { Tab } from '../../../cdp/tab.ts'
import type { PageDriver } from '../../../page-driver/driver.ts'
import { Secrets } from '../../guards/secrets.ts'
import { Drivers } from '../../pipeline/drivers.ts'
import { dialogPending } from '../../pipeline/failures.ts'
import { runStep } from '../../pipeline/run-step.ts'
import type { Caller, Step } from '../../pipeline/types.ts'
import { opensPage, type SkillStep } from '../file/steps.ts'
import type { Notice } from './notices.entry.ts'
import { noticesOf } from './notices.ts'
import { objectionsIn, soundsLikeRefusal } from './objections.ts'
import { Writes } from './writes.ts'

const MOST_QUOTED = 5
const EXPECTED_TEXT_MS = 2000

/** How things stood before a press. */
interface Baseline {
  driver: PageDriver
  notices: Notice[]
  writes: Writes
  commits: number
}

/** By a row's steps: that of the step which opened a dialog, for its answer. A page behind a dialog cannot be read. */
const behindDialog = new WeakMap<SkillStep[], Baseline>()

async function baselineOf(driver: PageDriver): Promise<Baseline> {
  const notices = await noticesOf(driver, 'before')
  return { driver, notices, writes: new Writes(driver), commits: driver.navigation.commits }
}

function fills({ tool, args }: SkillStep): boolean {
  return tool === 'type' && !args.submit
}

/** The press was a slip in the recording: the skill fills in what was missing, and presses again. */
function isMadeGood(steps: SkillStep[], index: number): boolean {
  const at = steps[index]?.tool === 'dialog' ? index - 1 : index
  const later = steps.slice(at + 1).filter(({ tool }) => tool !== 'dialog')
  const count = later.findIndex((step) => !fills(step))
  const isRetyped = ({ target }: SkillStep): boolean =>
    steps.slice(0, at).some((step) => step.tool === 'type' && isDeepStrictEqual(step.target, target))
  return count > 0 && isDeepStrictEqual(later[count], steps[at]) && !later.slice(0, count).some(isRetyped)
}

function needsCheck(steps: SkillStep[], index: number): boolean {
  const step = steps[index] as SkillStep
  // A last field can only be one that saves itself.
  if (fills(step)) return index === steps.length - 1
  return /^(click|press|type|drag|upload|dialog)$/.test(step.tool) && !isMadeGood(steps, index)
}

function wait(caller: Caller, args: Step['args']): Promise<unknown> {
  return runStep(caller, { tool: 'wait', args }, { observe: false, record: false })
}

/** A `wait` for a text says what the answer must be, and so overrules whatever else the page says. */
async function showsExpectedText(caller: Caller, next: SkillStep | undefined): Promise<boolean> {
  const text = next?.tool === 'wait' ? next.args.text : undefined
  return text !== undefined && (await wait(caller, { text, ms: EXPECTED_TEXT_MS }).catch(ignoreGone)) !== undefined
}

/** Runs `perform`, which does step `index` in `tab`, and throws `site-refused` if the site then says no. */
export async function accepted<Result>(
  caller: Caller,
  { steps, index, tab }: { steps: SkillStep[]; index: number; tab: Tab | undefined },
  perform: () => Promise<Result>,
): Promise<Result> {
  const { workspace } = caller
  const carried = behindDialog.get(steps)
  behindDialog.delete(steps)
  const opensDialog = steps[index + 1]?.tool === 'dialog'
  const isChecked = needsCheck(steps, index)
  if (!tab || !(isChecked || opensDialog)) return perform()
  const typed = steps.slice(0, index + 1).filter(({ tool }) => tool === 'type')
  const values = typed.map(({ args }) => String(args.text))
  // The recording met an alert here too, but perhaps one that told of success.
  if (isChecked && tab.dialog?.type === 'alert' && soundsLikeRefusal(tab.dialog.message, values))
    throw dialogPending(workspace, tab, tab.dialog)

  const driver = workspace.part(Drivers).attachedTo(tab)
  if (!driver) return perform()
  const before = carried?.driver === driver ? carried : await baselineOf(driver)
  const result = await perform()
  if (tab.dialog) behindDialog.set(steps, before)
  if (!isChecked || tab.closed || tab.dialog) return result
  if (await before.writes.awaitLateAnswers(caller.signal)) await wait(caller, {})
  const [after, writes] = await Promise.all([noticesOf(driver, 'after'), before.writes.outcome()])
  const onThisPage = steps.slice(steps.slice(0, index).findLastIndex(opensPage) + 1, index + 1)
  const isFilledIn = driver.navigation.commits === before.commits && onThisPage.some((step) => typed.includes(step))
  const objections = objectionsIn({
    before: before.notices,
    after,
    submits: writes.sent || isFilledIn,
    failedWrites: writes.failed.map((line) => workspace.part(Secrets).maskLog(line)),
    values,
  })
  if (objections.length === 0 || (await showsExpectedText(caller, steps[index + 1]))) return result
  const pageText = [...new Set(objections)].slice(0, MOST_QUOTED).join('\n')
  const next = 'Read what it says, and see whether anything was saved before you try again.'
  throw new BrowserError('site-refused', 'the site answered this step with an error', next, { pageText })
}

/** The site's own words on one line, if it refused. */
export function saidBySite({ code, pageText = '' }: BrowserError): string {
  return code === 'site-refused' ? pageText.replaceAll('\n', '; ') : ''
}
