import {
  DEFAULT_SETTINGS,
  SETTING_KEYS,
  SETTING_SPECS,
  type SettingKey,
  type Settings,
  settingProblem,
  splitList,
} from '../../protocol/settings.ts'

/** Accepts what people write in YAML by hand: an empty key, one line for a list, `headless: true`. */
function tidy(key: SettingKey, value: unknown): unknown {
  const spec = SETTING_SPECS[key]
  if (value === undefined || value === null) return spec.default
  if (key === 'headless' && typeof value === 'boolean') return value ? 'always' : 'never'
  if (spec.type !== 'list') return value
  return [value].flat().flatMap((entry) => splitList(String(entry ?? ''), spec.of))
}

/** Reads stored values key by key, so that one wrong value leaves the others, the guards among them, in force. */
export function readSettings(stored: object, lastGood: Settings): { settings: Settings; problems: string[] } {
  const settings: Record<string, unknown> = {}
  const problems: string[] = []
  for (const key of SETTING_KEYS) {
    const value = tidy(key, Reflect.get(stored, key))
    const problem = settingProblem(key, value)
    // Dropping a mistyped domain list would let the model go everywhere.
    const isDomainList = key === 'allowedDomains' || key === 'blockedDomains'
    settings[key] = problem && !isDomainList ? lastGood[key] : value
    if (problem) problems.push(`${problem}; using ${JSON.stringify(settings[key])}`)
  }
  for (const key of Object.keys(stored)) {
    if (!Object.hasOwn(DEFAULT_SETTINGS, key)) problems.push(`${key} is not a setting`)
  }
  return { settings: settings as unknown as Settings, problems }
}
