import * as v from 'valibot'
import { BrowserError } from '../../cdp/errors.ts'
import { shownPath } from '../files/saving.ts'
import { parseArguments } from '../pipeline/arguments.ts'
import { Conversations } from '../pipeline/conversations.ts'
import { registrationOf } from '../pipeline/registration.ts'
import type { Definition } from '../pipeline/tool.ts'
import type { Caller, RecordedAction, StepResult } from '../pipeline/types.ts'
import type { ToolRegistration } from '../plugin.ts'
import { opensPage } from '../skills/file/steps.ts'
import { SkillStore } from '../skills/file/store.ts'
import { confirmSave } from '../skills/questions.ts'
import { Recordings } from '../skills/recording/recordings.ts'
import { reportOf } from '../skills/running/report.ts'
import { Runs } from '../skills/running/runs.ts'
import { GivenValues, readValues } from '../skills/running/values.ts'
import { draftSkill } from '../skills/saving/draft.ts'
import { longText, phrase } from './arguments.ts'

/** These two are no steps themselves: they have no tab and no deadline, and a skill cannot hold one. */
function skillTool<Args>(
  definition: Definition<Args> & { run(args: Args, caller: Caller): Promise<StepResult> },
): ToolRegistration {
  return registrationOf(definition, async (given, caller) => definition.run(parseArguments(definition, given), caller))
}

function actionsFrom(actions: RecordedAction[], given: number | undefined): RecordedAction[] {
  const from = given ?? (actions.findLast(opensPage) ?? actions[0])?.number
  if (!from) return []
  const start = actions.findIndex(({ number }) => number === from)
  if (start >= 0) return actions.slice(start)
  const known = actions.length > 0 ? `Actions #${actions[0]?.number} to #${actions.at(-1)?.number} are` : 'None is'
  throw new BrowserError('bad-arguments', `there is no action #${from}`, `${known} recorded; from=0 saves prose alone.`)
}

export const saveSkillTool = skillTool({
  name: 'save_skill',
  description:
    'Save a task for replay; the person confirms. steps: prose with <<param>>. params: the value each had this time. from: first action # to keep (default: last navigate; 0: none).',
  args: v.strictObject({
    name: phrase,
    description: v.pipe(v.string(), v.maxLength(2000)),
    steps: v.pipe(longText, v.nonEmpty()),
    params: v.optional(GivenValues),
    from: v.optional(v.pipe(v.number(), v.integer(), v.minValue(0))),
  }),
  async run({ name, description, steps: prose, params = {}, from }, caller) {
    const { workspace, sessionId } = caller
    const actions = actionsFrom(workspace.part(Conversations).get(sessionId).actions, from)
    const draft = await draftSkill(workspace, { name, description, prose, values: readValues(params), actions })
    await confirmSave(caller, draft)
    const { skill, bytes } = draft
    const file = shownPath(workspace, await workspace.part(SkillStore).write(skill.name, bytes))
    const source = actions.length > 0 ? `from action #${actions[0]?.number} on` : 'as they were'
    const kept = skill.steps.length > 0 ? `${skill.steps.length} replayable steps, ${source}` : 'prose alone'
    const takes = skill.params.map((param) => param.name).join(', ') || 'none'
    return { parts: [`Saved ${file} with ${kept}. Parameters: ${takes}.`] }
  },
})

export const runSkillTool = skillTool({
  name: 'run_skill',
  description: 'Replay a saved skill with params, or once for each of rows.',
  args: v.strictObject({ name: phrase, params: v.optional(GivenValues), rows: v.optional(v.array(GivenValues)) }),
  async run({ name, params = {}, rows = [{}] }, caller) {
    const { workspace, sessionId } = caller
    workspace.part(Recordings).assertIdle(sessionId)
    const firstAction = (workspace.part(Conversations).get(sessionId).actions.at(-1)?.number ?? 0) + 1
    // With both, params holds what the rows have in common.
    const values = rows.map((row) => ({ ...params, ...row }))
    const { ended } = await workspace.part(Runs).start(caller, name, values)
    return reportOf(caller, await ended, firstAction)
  },
})
