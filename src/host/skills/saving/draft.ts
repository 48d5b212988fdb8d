import { BrowserError } from '../../../cdp/errors.ts'
import type { ParamValues } from '../../../protocol/skills.ts'
import { Secrets } from '../../guards/secrets.ts'
import type { RecordedAction } from '../../pipeline/types.ts'
import type { Workspace } from '../../workspace/workspace.ts'
import { hasReplayBlock, type Skill } from '../file/format.ts'
import { checkSkillName } from '../file/names.ts'
import { isParamName, paramsIn, placeholder } from '../file/placeholders.ts'
import { paramsOfSteps, type SkillStep } from '../file/steps.ts'
import { type SkillFile, SkillStore } from '../file/store.ts'
import { sayStep } from '../words.ts'
import { compileSteps } from './compile.ts'

export interface SkillRequest {
  name: string
  description: string
  /** Without it, the steps are spelt out. */
  prose?: string
  /** Each parameter with the value that it had in `actions`. */
  values: ParamValues
  /** With none, a skill that exists already keeps its steps. */
  actions: RecordedAction[]
}

/** A skill that is ready to be written. */
export interface Draft {
  skill: Skill
  bytes: Buffer
  replaces: SkillFile | undefined
}

function refuse(seen: string, next: string, chinese?: string): never {
  throw new BrowserError('bad-arguments', seen, `Nothing was saved. ${next}`, { chinese })
}

function checkNames(values: ParamValues): void {
  const bad = Object.keys(values).find((name) => !isParamName(name))
  if (bad === undefined) return
  refuse(
    `${JSON.stringify(bad.slice(0, 60))} cannot name a parameter`,
    'Use up to 40 letters, digits, _ or -.',
    `“${bad.slice(0, 60)}”不能作参数名：只能用文字、数字、_ 或 -，最多 40 个。`,
  )
}

function checkDistinct(values: ParamValues): void {
  const entries = Object.entries(values)
  for (const [name, value] of entries) {
    if (value.trim() === '') refuse(`"${name}" has no value`, 'Give the value that was used this time.')
    const [twin] = entries.find(([other, same]) => other !== name && same.trim() === value.trim()) ?? []
    if (twin) refuse(`"${name}" and "${twin}" have the same value`, 'Do the task with values that differ.')
  }
}

/** A parameter that no step uses would be taken and ignored, and the skill would repeat the old value. */
function checkUsed(names: string[], steps: SkillStep[]): void {
  const used = paramsOfSteps(steps)
  const unused = names.find((name) => !used.includes(name))
  if (unused === undefined) return
  refuse(
    `no recorded step uses ${placeholder(unused)}`,
    'Give params its value exactly as it was typed or shown, start from an earlier action, or leave it out.',
    `保留的步骤里没有一步用到参数“${unused}”，请取消勾选它。`,
  )
}

function spellOut(workspace: Workspace, steps: SkillStep[]): string {
  return steps.map((step, index) => `${index + 1}. ${sayStep(workspace, step, Number.POSITIVE_INFINITY)}`).join('\n')
}

export async function draftSkill(workspace: Workspace, request: SkillRequest): Promise<Draft> {
  const store = workspace.part(SkillStore)
  const mask = (text: string): string => workspace.part(Secrets).mask(text)
  const name = checkSkillName(mask(request.name))
  const prose = mask(request.prose ?? '')
    .replace(/\r\n?/g, '\n')
    .trim()
  if (hasReplayBlock(prose)) refuse('the prose holds a replay block', 'Give prose alone: actions are added for you.')
  checkNames(request.values)

  const secretNames = Object.keys(request.values).filter(
    (key) => mask(`${request.values[key]}`) !== request.values[key],
  )
  const values = Object.fromEntries(Object.entries(request.values).filter(([key]) => !secretNames.includes(key)))
  const replaces = await store.find(name)
  const old = replaces?.skill
  if (request.actions.length > 0) checkDistinct(values)
  const steps = request.actions.length > 0 ? compileSteps(workspace, request.actions, values) : (old?.steps ?? [])
  const named = [...Object.keys(values), ...paramsIn(prose).filter((key) => !secretNames.includes(key))]
  if (request.actions.length > 0) checkUsed(named, steps)

  const examples = new Map([
    ...(old?.params.map((param) => [param.name, param.example] as const) ?? []),
    ...Object.entries(values),
  ])
  const skill: Skill = {
    name: replaces?.name ?? name,
    description: mask(request.description).replace(/\s+/g, ' ').trim(),
    params: (steps.length > 0 ? paramsOfSteps(steps) : [...new Set(named)]).map((key) => ({
      name: key,
      example: examples.get(key),
    })),
    confirmBefore: old?.confirmBefore ?? false,
    prose: request.prose === undefined ? spellOut(workspace, steps) : prose,
    steps,
  }
  return { skill, bytes: await store.prepare(skill), replaces }
}
