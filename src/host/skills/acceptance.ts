/** A replay has no model to read the site's answer, so each press that may send something is checked here. */
import { isDeepStrictEqual } from 'node:util'
import { orGiveUp, unlessAborted } from '../../cdp/deadline.ts'
import { BrowserError, ignoreGone } from '../../cdp/errors.ts'
import { inPageScript } from '../../cdp/in-page-script.ts'
import type { Tab } from '../../cdp/tab.ts'
import type { PageDriver } from '../../page-driver/driver.ts'
import type { Frame } from '../../page-driver/frame.ts'
import { Secrets } from '../guards/secrets.ts'
import { Drivers } from '../pipeline/drivers.ts'
import { dialogPending } from '../pipeline/failures.ts'
import { runStep } from '../pipeline/run-step.ts'
import type { Caller } from '../pipeline/types.ts'
import type { Notice } from './in-page/notices.entry.ts'
import { objectionsIn, soundsLikeRefusal } from './objections.ts'
import { opensPage, type SkillStep } from './steps.ts'

const READ_MS = 3000
const ANSWER_MS = 30_000
const MOST_QUOTED = 5
const WRITE = /^(?:POST|PUT|PATCH|DELETE) (\S+)/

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
  const [step, next] = steps.slice(index) as [SkillStep, SkillStep?]
  // Such a wait says what the answer must be.
  if (next?.tool === 'wait' && next.args.text !== undefined) return false
  if (fills(step)) return next === undefined
  return /^(click|press|type|drag|upload|dialog)$/.test(step.tool) && !isMadeGood(steps, index)
}

/** The script is not part of the driver's agent, which every frame has to load. */
async function noticesIn(frame: Frame, moment: 'before' | 'after'): Promise<Notice[]> {
  if (!frame.readable) return []
  const expression = `(globalThis.skillNotices ??= (() => {${inPageScript('notices')}\nreturn api})()).${moment}()`
  const [{ result }, frames] = await Promise.all([
    frame.session.send('Runtime.evaluate', { expression, contextId: frame.contextId, returnByValue: true }),
    frame.call('shownFrames'),
  ])
  const inChild = async (id: number): Promise<Notice[]> => noticesIn(await frame.child(id), moment)
  const inner = await Promise.all(frames.map(({ id }) => orGiveUp(inChild(id), READ_MS / 3).catch(ignoreGone)))
  return [result.value, ...inner].filter(Array.isArray).flat()
}

/** A page that is held up by a dialog, or has gone, shows none. */
async function noticesOf(driver: PageDriver | undefined, moment: 'before' | 'after'): Promise<Notice[]> {
  if (!driver || driver.tab.dialog) return []
  const read = driver.top().then((top) => noticesIn(top, moment))
  return (await orGiveUp(read, READ_MS).catch(ignoreGone)) ?? []
}

/** Statistics go to other sites, and their fate says nothing about the task. */
async function ownWrites(lines: string[], pageUrl: string): Promise<string[]> {
  const writes = lines.filter((line) => WRITE.test(line))
  if (writes.length === 0) return []
  const { getDomain, getHostname } = await import('tldts')
  const siteOf = (url = ''): string | null => getDomain(url, { allowPrivateDomains: true }) ?? getHostname(url)
  return writes.filter((line) => siteOf(WRITE.exec(line)?.[1]) === siteOf(pageUrl))
}

/** A step gives up on a slow server after a few seconds, and the next row would leave the page. */
async function awaitAnswer(caller: Caller, { log, tab }: PageDriver, since: number): Promise<void> {
  const open = log.openSince(since)
  const labels = await ownWrites(
    open.map(({ label }) => label),
    tab.url,
  )
  if (labels.length === 0) return
  const answers = Promise.all(open.filter(({ label }) => labels.includes(label)).map(({ done }) => done))
  if (!(await unlessAborted(orGiveUp(answers, ANSWER_MS), caller.signal))) {
    const seen = `the site did not answer within ${ANSWER_MS / 1000} s`
    throw new BrowserError('page-unresponsive', seen, 'It may have received the request: check before repeating it.')
  }
  await runStep(caller, { tool: 'wait', args: {} }, { observe: false, record: false })
}

async function writesSince({ log, tab }: PageDriver, since: number): Promise<{ sent: boolean; failed: string[] }> {
  const [answered, problems] = await Promise.all([
    ownWrites(log.writesSince(since), tab.url),
    ownWrites(log.problemsSince(since), tab.url),
  ])
  // A request may be refused once, and sent again with a fresh token.
  const wasRepeated = (line: string): boolean => answered.some((other) => other.startsWith(`${WRITE.exec(line)?.[0]} `))
  const failed = problems.filter((line) => !wasRepeated(line) && !line.endsWith('BLOCKED_BY_CLIENT'))
  return { sent: answered.length + problems.length > 0, failed }
}

/** Runs `perform`, which does step `index` in `tab`, and throws `site-refused` if the site then says no. */
export async function accepted<Result>(
  caller: Caller,
  { steps, index, tab }: { steps: SkillStep[]; index: number; tab: Tab | undefined },
  perform: () => Promise<Result>,
): Promise<Result> {
  if (!tab || !needsCheck(steps, index)) return perform()
  const { workspace } = caller
  const typed = steps.slice(0, index + 1).filter(({ tool }) => tool === 'type')
  const values = typed.map(({ args }) => String(args.text))
  // The recording met an alert here too, but perhaps one that told of success.
  if (tab.dialog?.type === 'alert' && soundsLikeRefusal(tab.dialog.message, values))
    throw dialogPending(workspace, tab, tab.dialog)

  const driver = workspace.part(Drivers).attachedTo(tab)
  const before = await noticesOf(driver, 'before')
  const [since, commits] = [driver?.log.latest ?? 0, driver?.navigation.commits]
  const result = await perform()
  if (!driver || tab.closed || tab.dialog) return result
  await awaitAnswer(caller, driver, since)
  const [after, writes] = await Promise.all([noticesOf(driver, 'after'), writesSince(driver, since)])
  const onThisPage = steps.slice(steps.slice(0, index).findLastIndex(opensPage) + 1, index + 1)
  const isFilledIn = driver.navigation.commits === commits && onThisPage.some((step) => typed.includes(step))
  const objections = objectionsIn({
    before,
    after,
    submits: writes.sent || isFilledIn,
    failedWrites: writes.failed.map((line) => workspace.part(Secrets).maskLog(line)),
    values,
  })
  if (objections.length === 0) return result
  const pageText = [...new Set(objections)].slice(0, MOST_QUOTED).join('\n')
  const next = 'Read what it says, and see whether anything was saved before you try again.'
  throw new BrowserError('site-refused', 'the site answered this step with an error', next, { pageText })
}

/** The site's own words on one line, if it refused. */
export function saidBySite({ code, pageText = '' }: BrowserError): string {
  return code === 'site-refused' ? pageText.replaceAll('\n', '; ') : ''
}
