import { abortError, unlessAborted } from '../../cdp/deadline.ts'
import { BrowserError } from '../../cdp/errors.ts'
import type { ParamValues } from '../../protocol/skills.ts'
import { Grants } from '../guards/grants.ts'
import { shorten } from '../guards/question.ts'
import { Secrets } from '../guards/secrets.ts'
import type { Caller, Question } from '../pipeline/types.ts'
import type { Skill } from './file/format.ts'
import type { SkillStep } from './file/steps.ts'
import type { UsableSkill } from './file/store.ts'
import type { Draft } from './saving/draft.ts'
import { sayStep, wordsOf } from './words.ts'

const LONGEST_DETAIL = 2000
const LONGEST_STEP = 600

/** Returns if the person chooses the first option, or if the settings say to ask nothing. */
async function agree(caller: Caller, { title, details, options }: Question): Promise<void> {
  const { workspace, signal } = caller
  if (workspace.settings.get().confirm === 'never') return
  const shown = details
    .filter(([, value]) => value !== '')
    .map(([label, value]): [string, string] => [label, shorten(workspace.part(Secrets).mask(value), LONGEST_DETAIL)])
  const answer = await unlessAborted(caller.ask({ title, details: shown, options }, signal), signal)
  if (signal.aborted) throw abortError(signal)
  if (answer === options[0]?.id) return
  throw new BrowserError('denied', 'the person did not agree, so this was not done', 'Ask what they want instead.')
}

export function confirmSave(caller: Caller, { skill, replaces }: Draft): Promise<void> {
  const words = wordsOf(caller.workspace)
  return agree(caller, {
    title: replaces ? words.replaceTitle : words.saveTitle,
    details: [
      [words.skill, skill.name],
      [words.description, skill.description],
      [words.instructions, skill.prose],
      ...skill.steps.map((step, index): [string, string] => [
        words.step(index + 1),
        sayStep(caller.workspace, step, LONGEST_STEP),
      ]),
    ],
    options: [
      { id: 'save', label: words.save },
      { id: 'no', label: words.dontSave },
    ],
  })
}

async function confirmInSkill(caller: Caller, title: string, details: Question['details']): Promise<void> {
  const words = wordsOf(caller.workspace)
  const options = [
    { id: 'once', label: words.once },
    { id: 'no', label: words.no },
  ]
  if (!caller.waived) await agree(caller, { title, details, options })
}

/** The question that `confirmBefore: true` adds. */
export async function confirmRun(caller: Caller, skill: Skill, rows: ParamValues[]): Promise<void> {
  if (skill.confirmBefore !== true) return
  const words = wordsOf(caller.workspace)
  const values: Question['details'] =
    rows.length > 1
      ? [[words.rows, String(rows.length)]]
      : Object.entries(rows[0] ?? {}).map(([name, value]) => [words.param(name), value])
  await confirmInSkill(caller, words.runTitle, [[words.skill, skill.name], ...values])
}

/** The question that words in `confirmBefore` add. */
export async function confirmStep(caller: Caller, skill: Skill, step: SkillStep, number: number): Promise<void> {
  const control = step.target?.name.toLowerCase() ?? ''
  if (!Array.isArray(skill.confirmBefore)) return
  if (!skill.confirmBefore.some((word) => control.includes(word.toLowerCase()))) return
  const words = wordsOf(caller.workspace)
  await confirmInSkill(caller, words.stepTitle, [
    [words.skill, skill.name],
    [words.step(number), sayStep(caller.workspace, step, LONGEST_STEP)],
  ])
}

/** The caller for one run. Each approval that it asks for also offers to waive the rest, for this very file. */
export async function callerForRun(caller: Caller, { name, version }: UsableSkill): Promise<Caller> {
  const grants = caller.workspace.part(Grants)
  const running: Caller = {
    ...caller,
    waived: (await grants.waivedSkills()).get(name) === version,
    async ask(question, signal) {
      const isApproval = question.options[0]?.id === 'once'
      if (!isApproval || caller.readOnly) return caller.ask(question, signal)
      const options = question.options.toSpliced(-1, 0, { id: 'skill', label: wordsOf(caller.workspace).waive })
      const answer = await caller.ask({ ...question, options }, signal)
      if (answer !== 'skill') return answer
      await grants.waiveSkill(name, version)
      running.waived = true
      return 'once'
    },
  }
  return running
}
