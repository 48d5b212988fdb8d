import {
  SETTING_SPECS,
  type SettingKey,
  type SettingSpec,
  type Settings,
  settingProblem,
  splitList,
} from '../../protocol/settings.ts'
import { t } from './words.ts'

/** A setting as its control holds it. */
export type Draft = string | boolean

export function draftOf(value: Settings[SettingKey]): Draft {
  if (Array.isArray(value)) return value.join('\n')
  return typeof value === 'number' ? String(value) : value
}

export function parseDraft(key: SettingKey, draft: Draft): unknown {
  const spec: SettingSpec = SETTING_SPECS[key]
  if (typeof draft === 'boolean') return draft
  // A Chinese input method types full-width digits, and an ideographic full stop for the point.
  if (spec.type === 'number') return draft.trim() ? Number(draft.normalize('NFKC').replace('。', '.')) : Number.NaN
  return spec.type === 'list' ? splitList(draft, spec.of) : draft.trim()
}

/** What is wrong with a draft, in the person's language. */
export function problemOf(key: SettingKey, draft: Draft): string | undefined {
  const spec: SettingSpec = SETTING_SPECS[key]
  const value = parseDraft(key, draft)
  const problem = settingProblem(key, value)
  if (!problem) return undefined
  if (spec.type === 'number')
    return t(spec.whole ? 'invalid.whole' : 'invalid.number', { min: spec.min, max: spec.max })
  if (spec.type !== 'list') return problem
  return t(`invalid.${spec.of}`, { entry: (value as string[]).find((entry) => settingProblem(key, [entry])) ?? '' })
}
