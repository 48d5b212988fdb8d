import * as v from 'valibot'
import { BrowserError } from '../../../cdp/errors.ts'
import { MAX_ROWS, type ParamValues } from '../../../protocol/skills.ts'
import type { Skill } from '../file/format.ts'
import { fillText, fillUrl, paramsIn } from '../file/placeholders.ts'
import { locatorsOf, mapTexts, type SkillStep } from '../file/steps.ts'

/** Unchecked values, as a model or a route sends them. */
export const GivenValues = v.looseObject({})

function refuse(seen: string, next: string, chinese?: string): never {
  throw new BrowserError('bad-arguments', seen, next, { chinese })
}

/** Numbers and booleans are taken as their text, since models send them for quantities and checkboxes. */
export function readValues(given: Record<string, unknown>): ParamValues {
  const entries = Object.entries(given).map(([name, value]) => {
    const isPlain = ['string', 'boolean'].includes(typeof value) || Math.abs(value as number) <= Number.MAX_SAFE_INTEGER
    if (!isPlain || typeof value === 'object') refuse(`the value of ${JSON.stringify(name)} is not text`, 'Quote it.')
    return [name, String(value)]
  })
  return Object.fromEntries(entries)
}

export function fillStep(step: SkillStep, values: ParamValues): SkillStep {
  return mapTexts(step, (text, kind) => (kind === 'url' || kind === 'page' ? fillUrl : fillText)(text, values))
}

function checkRow({ params, steps }: Skill, given: Record<string, unknown>): ParamValues {
  const names = params.map((param) => param.name)
  const list = (some: string[]): string => some.map((name) => JSON.stringify(name.slice(0, 60))).join(', ')
  const takes = `Nothing was run. The skill takes ${list(names) || 'no parameters'}.`
  const takesInChinese = names.length > 0 ? `这个技能的参数是 ${list(names)}。` : '这个技能不带参数。'
  const unknown = Object.keys(given)
    .filter((name) => !names.includes(name))
    .slice(0, 10)
  if (unknown.length > 0)
    refuse(`there is no parameter ${list(unknown)}`, takes, `没有参数 ${list(unknown)}。${takesInChinese}`)
  const missing = names.filter((name) => !Object.hasOwn(given, name))
  if (missing.length > 0)
    refuse(`no value was given for ${list(missing)}`, takes, `缺少 ${list(missing)} 的值，请按“参数=值”补上。`)

  const values = readValues(given)
  const choosers = steps.flatMap(locatorsOf).flatMap(({ name, within = [] }) => [name, ...within].flatMap(paramsIn))
  const blank = choosers.find((name) => values[name]?.trim() === '')
  if (blank)
    refuse(
      `${list([blank])} chooses a control, so it cannot be empty`,
      'Nothing was run.',
      `${list([blank])} 用来选择控件，不能为空。`,
    )
  for (const step of steps) fillStep(step, values)
  return values
}

/** Checks every row before the first one runs. */
export function checkRows(skill: Skill, rows: Record<string, unknown>[]): ParamValues[] {
  if (skill.steps.length === 0) {
    throw new BrowserError('skill-invalid', 'this skill has no recorded steps', 'Only a model can follow its prose.', {
      chinese: '这个技能只有文字说明，请用 @ 选中它，交给模型执行。',
    })
  }
  if (rows.length === 0) refuse('rows is empty', 'Give at least one row.')
  if (rows.length > MAX_ROWS) {
    throw new BrowserError('too-large', `there are ${rows.length} rows`, `Run at most ${MAX_ROWS} at a time.`, {
      chinese: `一次最多运行 ${MAX_ROWS} 行，现在有 ${rows.length} 行。`,
    })
  }
  return rows.map((row, index) => {
    try {
      return checkRow(skill, row)
    } catch (error) {
      if (rows.length === 1 || !(error instanceof BrowserError)) throw error
      return refuse(
        `in row ${index + 1}, ${error.seen}`,
        error.next,
        error.chinese && `第 ${index + 1} 行：${error.chinese}`,
      )
    }
  })
}
