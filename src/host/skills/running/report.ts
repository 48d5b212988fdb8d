import { BrowserError, ignoreGone } from '../../../cdp/errors.ts'
import { ranges } from '../../../protocol/skills.ts'
import { shorten } from '../../guards/question.ts'
import { Secrets } from '../../guards/secrets.ts'
import { StepFailure } from '../../pipeline/output.ts'
import { runStep } from '../../pipeline/run-step.ts'
import type { Caller, Part, StepResult } from '../../pipeline/types.ts'
import { describeStep, type SkillStep } from '../file/steps.ts'
import { saidBySite } from '../refusal/check.ts'
import type { Replay, Row } from './replay.ts'

const LONGEST_STEP = 160
const MOST_STEPS_LISTED = 20
const MOST_FAILURES_EXPLAINED = 10

function stepLine({ workspace }: Caller, step: SkillStep): string {
  return shorten(workspace.part(Secrets).mask(describeStep(step)), LONGEST_STEP)
}

function textParts({ read }: Replay): Part[] {
  if (!read?.text) return []
  const { text, cut, file } = read
  const rest = file ? `All of it is in ${file}.` : 'They could not be saved to a file.'
  return ['Output:', { page: text }, ...(cut > 0 ? [`${cut} more characters follow. ${rest}`] : [])]
}

async function snapshotParts(caller: Caller, { error }: Row): Promise<Part[]> {
  if (!error || caller.signal.aborted) return []
  const snapshot = await runStep(caller, { tool: 'snapshot', args: {} }).catch(ignoreGone)
  return snapshot ? ['The page now:', ...snapshot.parts] : []
}

function stepList(caller: Caller, row: Row): string {
  const stateOf = (index: number): string => {
    if (index >= row.finished) return index === row.finished ? 'FAILED' : 'not run'
    return row.passedOver.includes(index + 1) ? 'not needed' : 'ran'
  }
  const from = Math.max(0, row.finished - MOST_STEPS_LISTED)
  const lines = row.steps.map((step, index) => `${index + 1}. ${stateOf(index)}: ${stepLine(caller, step)}`)
  return lines.slice(from, row.finished + MOST_STEPS_LISTED).join('\n')
}

function stepFailure(caller: Caller, name: string, row: Row, error: BrowserError, firstAction: number): BrowserError {
  const { finished, steps } = row
  const seen = `skill ${name} stopped at step ${finished + 1} of ${steps.length}: ${error.seen}`
  const ran = finished > 0 ? 'The steps before it ran: do not repeat them.' : ''
  const repair = `If the site has changed, finish the task yourself, then repair the skill with save_skill, from=${firstAction} and these params.`
  const next = /^(target-|page-changed|wait-timeout)/.test(error.code) ? repair : `As for that step: ${error.next}`
  const pageText = [error.pageText, stepList(caller, row)].filter(Boolean).join('\n\n')
  return new BrowserError(error.code, seen, `${ran} ${next}`.trim(), { pageText })
}

function rowsFailure(caller: Caller, name: string, { rows, values }: Replay, { code }: BrowserError): BrowserError {
  const numbersWhere = (holds: (row: Row | undefined) => boolean): number[] =>
    values.flatMap((_values, index) => (holds(rows[index]) ? [index + 1] : []))
  const finished = numbersWhere((row) => row !== undefined && !row.error)
  const failedAt = (step: number): number[] => numbersWhere((row) => row?.error !== undefined && row.finished === step)
  const failedSteps = new Set(rows.flatMap((row) => (row.error ? [row.finished] : [])))
  const lines = [
    'Never rerun a finished row. In a failed row the earlier steps ran, so check what they did first.',
    `Finished: ${ranges(finished) || 'none'}.`,
    ...[...failedSteps].map((step) => `Failed at step ${step + 1}: ${ranges(failedAt(step))}.`),
    `Not started: ${ranges(numbersWhere((row) => !row)) || 'none'}.`,
  ]
  const reasons = rows.flatMap(({ steps, finished: at, error }, index) =>
    error
      ? [
          `row ${index + 1}, ${stepLine(caller, steps[at] as SkillStep)}: ${error.code}: ${saidBySite(error) || error.seen}`,
        ]
      : [],
  )
  return new BrowserError(
    code,
    `skill ${name} finished ${finished.length} of ${values.length} rows`,
    lines.join('\n'),
    {
      pageText: reasons.slice(-MOST_FAILURES_EXPLAINED).join('\n'),
    },
  )
}

function successParts(name: string, { rows }: Replay, { steps, passedOver, report }: Row): Part[] {
  if (rows.length > 1) return [`Skill ${name} finished all ${rows.length} rows.`]
  const aside = passedOver.length > 0 ? ` Not needed, or done by the person: ${ranges(passedOver)}.` : ''
  return [`Skill ${name} finished its ${steps.length} steps.${aside}`, ...report]
}

/**
 * What the model is told of a run; thrown if any row failed.
 * @param firstAction - the number under which the run's first step was recorded.
 */
export async function reportOf(caller: Caller, replay: Replay, firstAction: number): Promise<StepResult> {
  const name = JSON.stringify(replay.skill.name)
  const last = replay.rows.at(-1) as Row
  const error = replay.rows.findLast((row) => row.error)?.error
  if (!error) return { parts: [...successParts(name, replay, last), ...textParts(replay)] }
  throw new StepFailure(
    replay.values.length > 1
      ? rowsFailure(caller, name, replay, error)
      : stepFailure(caller, name, last, error, firstAction),
    [...textParts(replay), ...(await snapshotParts(caller, last))],
  )
}
