import * as v from 'valibot'
import type { Locator } from '../../../page-driver/types.ts'
import type { Step } from '../../pipeline/types.ts'
import { Flaw } from './flaw.ts'
import { paramsIn } from './placeholders.ts'

/** One replayable step. Every string in it is a template. */
export interface SkillStep extends Step {
  /** The address that the tab must be at before the step runs; `*` stands for one part of it. */
  page?: string
}

/** What a value must be, in English and in Chinese. A schema's message is the name of its rule. */
const RULES = {
  text: ['text', '文字'],
  texts: ['text or a list of texts', '文字或文字列表'],
  number: ['a number', '数字'],
  yesOrNo: ['true or false', 'true 或 false'],
  direction: ['up, down, left, right, top or bottom', 'up、down、left、right、top 或 bottom'],
  button: ['left, right or middle', 'left、right 或 middle'],
  save: ['true, false or a file name', 'true、false 或文件名'],
}

const text = v.string('text')
const texts = v.union(
  [
    v.array(text),
    v.pipe(
      text,
      v.transform((one) => [one]),
    ),
  ],
  'texts',
)
const number = v.pipe(text, v.regex(/^\d{1,9}(\.\d+)?$/, 'number'), v.transform(Number))
const yesOrNo = v.pipe(
  text,
  v.regex(/^(true|yes|false|no)$/i, 'yesOrNo'),
  v.transform((word) => /^[ty]/i.test(word)),
)

const ARGUMENTS = {
  url: text,
  text,
  key: text,
  reason: text,
  gone: text,
  direction: v.picklist(['up', 'down', 'left', 'right', 'top', 'bottom'], 'direction'),
  button: v.picklist(['left', 'right', 'middle'], 'button'),
  modifiers: texts,
  paths: texts,
  count: number,
  amount: number,
  ms: number,
  accept: yesOrNo,
  submit: yesOrNo,
  cursor: text,
  save: v.union([yesOrNo, text], 'save'),
  fullPage: yesOrNo,
}
type Argument = keyof typeof ARGUMENTS

interface StepKind {
  /** What is written after the tool's name. */
  head?: Argument | 'target'
  needs?: (Argument | 'target' | 'to')[]
  takes?: (Argument | 'target')[]
}

const STEP_KINDS = new Map<string, StepKind>([
  ['navigate', { head: 'url', needs: ['url'] }],
  ['open_tab', { head: 'url', needs: ['url'] }],
  ['select_tab', { head: 'url', needs: ['url'] }],
  ['close_tab', {}],
  ['back', {}],
  ['forward', {}],
  ['reload', {}],
  ['click', { head: 'target', needs: ['target'], takes: ['button', 'count', 'modifiers'] }],
  ['hover', { head: 'target', needs: ['target'] }],
  ['drag', { head: 'target', needs: ['target', 'to'] }],
  ['type', { head: 'target', needs: ['target', 'text'], takes: ['submit'] }],
  ['upload', { head: 'target', needs: ['target', 'paths'] }],
  ['press', { head: 'key', needs: ['key'], takes: ['target'] }],
  ['scroll', { head: 'direction', takes: ['direction', 'amount', 'target'] }],
  ['wait', { head: 'text', takes: ['text', 'gone', 'ms'] }],
  ['dialog', { head: 'accept', needs: ['accept'], takes: ['text'] }],
  ['get_text', { head: 'target', takes: ['target', 'save', 'cursor'] }],
  ['screenshot', { head: 'target', takes: ['target', 'fullPage'] }],
  ['handoff', { head: 'reason', needs: ['reason'] }],
])

/** The key that holds the surrounding texts of each locator. */
const WITHIN_KEYS = { target: 'within', to: 'toWithin' } as const
const CONTROL = /^([\w-]+)(?:\s+["“”](.*)["“”])?$/s

export const LIST_KEYS = new Set<string>(['modifiers', 'paths', ...Object.values(WITHIN_KEYS)])

function fieldsOf(kind: StepKind): string[] {
  return [...(kind.needs ?? []), ...(kind.takes ?? [])]
}

export function isReplayable(tool: string): boolean {
  return STEP_KINDS.has(tool)
}

/** The arguments that a step of this tool keeps. */
export function keptArguments({ tool, args }: Step): Step['args'] {
  const fields = fieldsOf(STEP_KINDS.get(tool) ?? {})
  return Object.fromEntries(
    Object.entries(args).filter(([key, value]) => key in ARGUMENTS && fields.includes(key) && value !== undefined),
  )
}

function checked<T>(schema: v.GenericSchema<unknown, T>, key: string, value: unknown): T {
  const result = v.safeParse(schema, value)
  if (result.success) return result.output
  const [rule, inChinese] = RULES[result.issues[0].message as keyof typeof RULES]
  throw new Flaw(`${key} must be ${rule}`, `${key} 应为：${inChinese}`)
}

function readLocator(control: unknown, within: unknown): Locator {
  const [, role, name = ''] = (typeof control === 'string' && CONTROL.exec(control)) || []
  if (!role)
    throw new Flaw(
      'a control is written as a role and a quoted name, such as button "Save"',
      '控件要写成角色加带引号的名称，例如 button "保存"',
    )
  return { role: role.toLowerCase(), name, ...(within !== undefined && { within: checked(texts, 'within', within) }) }
}

/** Reads one item of the replay block. Anything unknown is an error, since a skipped step changes the task. */
export function readStep(item: unknown): SkillStep {
  const entry = (typeof item === 'string' ? { [item]: '' } : (item ?? {})) as Record<string, unknown>
  const [tool = ''] = Object.keys(entry)
  const kind = STEP_KINDS.get(tool)
  if (!kind) {
    const [typed, known] = [tool.slice(0, 40), [...STEP_KINDS.keys()].join(', ')]
    throw new Flaw(`"${typed}" is not a step; use ${known}`, `没有“${typed}”这种步骤，可用的有 ${known}`)
  }

  const { [tool]: head, page, ...given } = entry
  if (head !== '') {
    if (!kind.head) throw new Flaw(`${tool} takes no value`, `${tool} 后面不能带值`)
    if (kind.head in given) throw new Flaw(`${kind.head} is given twice`, `${kind.head} 写了两次`)
    given[kind.head] = head
  }
  const fields = fieldsOf(kind)
  const withinKeys = Object.entries(WITHIN_KEYS).flatMap(([key, within]) => (key in given ? [within] : []))
  const unknown = Object.keys(given)
    .find((key) => ![...fields, ...withinKeys].includes(key))
    ?.slice(0, 40)
  if (unknown !== undefined) throw new Flaw(`${tool} takes no "${unknown}"`, `${tool} 没有“${unknown}”这一项`)
  const missing = kind.needs?.find((key) => !(key in given))
  if (missing) throw new Flaw(`${tool} needs its ${missing}`, `${tool} 缺少 ${missing}`)

  const step: SkillStep = { tool, args: {} }
  for (const [key, value] of Object.entries(given)) {
    if (key === 'target' || key === 'to') step[key] = readLocator(value, given[WITHIN_KEYS[key]])
    else if (key in ARGUMENTS) step.args[key] = checked<unknown>(ARGUMENTS[key as Argument], key, value)
  }
  if (page !== undefined) step.page = checked(text, 'page', page)
  return step
}

function controlText({ role, name }: Locator): string {
  return name === '' ? role : `${role} "${name}"`
}

function fileValue(value: unknown): string | string[] {
  if (!Array.isArray(value)) return String(value)
  return value.length === 1 ? String(value[0]) : value.map(String)
}

export function writeStep(step: SkillStep): Record<string, string | string[]> {
  const fields: Record<string, unknown> = {}
  for (const key of ['target', 'to'] as const) {
    const locator = step[key]
    if (locator) fields[key] = controlText(locator)
    if (locator?.within?.length) fields[WITHIN_KEYS[key]] = locator.within
  }
  Object.assign(fields, step.args, step.page !== undefined && { page: step.page })
  const { [STEP_KINDS.get(step.tool)?.head ?? '']: head = '', ...rest } = fields
  return Object.fromEntries(
    Object.entries({ [step.tool]: head, ...rest }).map(([key, value]) => [key, fileValue(value)]),
  )
}

/** One line for a question, a report or the panel. */
export function describeStep(step: SkillStep): string {
  const { [step.tool]: head, page: _page, ...rest } = writeStep(step)
  const details = Object.entries(rest).map(
    ([key, value]) =>
      `${key} ${[value]
        .flat()
        .map((one) => JSON.stringify(one))
        .join(', ')}`,
  )
  return [step.tool, head, ...details].filter(Boolean).join(' ')
}

/** What a string of a step is, which decides how a value goes into it. */
export type TextKind = 'text' | 'cell' | 'url' | 'page'

export function mapTexts(step: SkillStep, change: (text: string, kind: TextKind) => string): SkillStep {
  const changeLocator = ({ role, name, within }: Locator): Locator => ({
    role,
    name: change(name, 'text'),
    ...(within && { within: within.map((one) => change(one, 'cell')) }),
  })
  const changeArgument = (key: string, value: unknown): unknown => {
    if (key === 'paths') return (value as string[]).map((path) => change(path, 'text'))
    if (key === 'url') return change(value as string, opensPage(step) ? 'url' : 'page')
    return typeof value === 'string' && key !== 'direction' && key !== 'button' ? change(value, 'text') : value
  }
  return {
    tool: step.tool,
    args: Object.fromEntries(Object.entries(step.args).map(([key, value]) => [key, changeArgument(key, value)])),
    ...(step.target && { target: changeLocator(step.target) }),
    ...(step.to && { to: changeLocator(step.to) }),
    ...(step.page !== undefined && { page: change(step.page, 'page') }),
  }
}

export function textsOf(step: SkillStep): string[] {
  const found: string[] = []
  mapTexts(step, (one) => {
    found.push(one)
    return one
  })
  return found
}

/** The parameters that the steps use, in order of first use. */
export function paramsOfSteps(steps: SkillStep[]): string[] {
  return [...new Set(steps.flatMap(textsOf).flatMap(paramsIn))]
}

export function locatorsOf({ target, to }: Step): Locator[] {
  return [target, to].filter((locator) => locator !== undefined)
}

/** Whether the step goes to an address of its own, wherever the tab was. */
export function opensPage({ tool }: Step): boolean {
  return tool === 'navigate' || tool === 'open_tab'
}
