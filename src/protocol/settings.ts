import { parseDomainEntry } from './domains.ts'

/** The loader row's id, which is also the settings namespace on every DSH generation. */
export const SETTINGS_NAMESPACE = 'workspace-browser'

export interface Settings {
  capsuleEnabled: boolean
  capsuleShowPort: boolean
  panelAutoOpenOnLaunch: boolean
  panelTileSplit: number
  panelSkillHeight: number
  panelFollowFrontTab: boolean
  streamFocusFps: number
  streamFocusMaxWidth: number
  streamFocusQuality: number
  streamThumbFps: number
  streamThumbMaxWidth: number
  streamThumbQuality: number
  chromePath: string
  chromeArgs: string[]
  headless: 'auto' | 'always' | 'never'
  userDataDir: string
  debugPort: number
  chromeCrossOrigin: boolean
  instanceOnDshExit: 'keep' | 'close'
  confirm: 'risky' | 'always' | 'never'
  allowedDomains: string[]
  blockedDomains: string[]
  allowEvaluate: boolean
  allowCdp: boolean
  allowExtract: boolean
  snapshotMaxChars: number
}

export type SettingKey = keyof Settings

export type SettingSpec = {
  group: 'panel' | 'stream' | 'browser' | 'model'
  /** Takes effect the next time the browser starts. */
  needsRestart?: true
} & (
  | { type: 'boolean'; default: boolean }
  | { type: 'number'; default: number; min: number; max: number; whole: boolean }
  | { type: 'text'; default: string }
  | { type: 'choice'; default: string; choices: readonly string[] }
  | { type: 'list'; default: string[]; of: 'flag' | 'domain' }
)

/** Every setting, in the order in which it is shown. */
export const SETTING_SPECS: { [Key in SettingKey]: SettingSpec & { default: Settings[Key] } } = {
  capsuleEnabled: { group: 'panel', type: 'boolean', default: true },
  capsuleShowPort: { group: 'panel', type: 'boolean', default: true },
  panelAutoOpenOnLaunch: { group: 'panel', type: 'boolean', default: true },
  panelFollowFrontTab: { group: 'panel', type: 'boolean', default: false },
  panelTileSplit: { group: 'panel', type: 'number', default: 0.55, min: 0.1, max: 0.95, whole: false },
  panelSkillHeight: { group: 'panel', type: 'number', default: 72, min: 40, max: 360, whole: true },

  streamFocusFps: { group: 'stream', type: 'number', default: 30, min: 0.1, max: 60, whole: false },
  streamFocusMaxWidth: { group: 'stream', type: 'number', default: 0, min: 0, max: 7680, whole: true },
  streamFocusQuality: { group: 'stream', type: 'number', default: 70, min: 1, max: 100, whole: true },
  streamThumbFps: { group: 'stream', type: 'number', default: 0.25, min: 0, max: 5, whole: false },
  streamThumbMaxWidth: { group: 'stream', type: 'number', default: 160, min: 32, max: 960, whole: true },
  streamThumbQuality: { group: 'stream', type: 'number', default: 50, min: 1, max: 100, whole: true },

  chromePath: { group: 'browser', needsRestart: true, type: 'text', default: '' },
  chromeArgs: { group: 'browser', needsRestart: true, type: 'list', default: [], of: 'flag' },
  headless: {
    group: 'browser',
    needsRestart: true,
    type: 'choice',
    default: 'auto',
    choices: ['auto', 'always', 'never'],
  },
  userDataDir: { group: 'browser', needsRestart: true, type: 'text', default: '' },
  debugPort: { group: 'browser', needsRestart: true, type: 'number', default: 0, min: 0, max: 65535, whole: true },
  chromeCrossOrigin: { group: 'browser', needsRestart: true, type: 'boolean', default: false },
  instanceOnDshExit: { group: 'browser', type: 'choice', default: 'keep', choices: ['keep', 'close'] },

  confirm: { group: 'model', type: 'choice', default: 'risky', choices: ['risky', 'always', 'never'] },
  allowedDomains: { group: 'model', type: 'list', default: [], of: 'domain' },
  blockedDomains: { group: 'model', type: 'list', default: [], of: 'domain' },
  allowEvaluate: { group: 'model', type: 'boolean', default: false },
  allowCdp: { group: 'model', type: 'boolean', default: false },
  allowExtract: { group: 'model', type: 'boolean', default: false },
  // DSH cuts a result at 50,000 bytes, and a Chinese character takes three.
  snapshotMaxChars: { group: 'model', type: 'number', default: 8000, min: 1000, max: 16000, whole: true },
}

export const SETTING_KEYS = Object.keys(SETTING_SPECS) as SettingKey[]

export const DEFAULT_SETTINGS = Object.fromEntries(
  SETTING_KEYS.map((key) => [key, SETTING_SPECS[key].default]),
) as unknown as Settings

const LIST_ENTRIES = {
  flag: { fits: (entry: string) => /^--\S/.test(entry), wanted: 'a list of flags that start with --' },
  domain: {
    fits: (entry: string) => parseDomainEntry(entry) !== undefined,
    wanted: 'a list of domains such as example.com, with no path',
  },
}

/** The entries of a list that was typed as one text. */
export function splitList(text: string, of: keyof typeof LIST_ENTRIES): string[] {
  return text
    .split(of === 'domain' ? /[\s,;，；、]+/ : /\n|\s+(?=--)/)
    .map((entry) => entry.trim())
    .filter(Boolean)
}

/** What `key` takes, in English, if `value` is not such a thing. */
export function settingProblem(key: SettingKey, value: unknown): string | undefined {
  const spec: SettingSpec = SETTING_SPECS[key]
  const unless = (fits: boolean, wanted: string): string | undefined => (fits ? undefined : `${key} must be ${wanted}`)
  switch (spec.type) {
    case 'boolean':
      return unless(typeof value === 'boolean', 'true or false')
    case 'text':
      return unless(typeof value === 'string', 'text')
    case 'choice':
      return unless(spec.choices.includes(value as string), `one of ${spec.choices.join(', ')}`)
    case 'number':
      return unless(
        typeof value === 'number' && value >= spec.min && value <= spec.max && (!spec.whole || Number.isInteger(value)),
        `a ${spec.whole ? 'whole ' : ''}number from ${spec.min} to ${spec.max}`,
      )
    case 'list': {
      const { fits, wanted } = LIST_ENTRIES[spec.of]
      if (!Array.isArray(value)) return unless(false, wanted)
      const misfits = value.filter((entry) => typeof entry !== 'string' || !fits(entry))
      return unless(misfits.length === 0, `${wanted}, not ${JSON.stringify(misfits[0])}`)
    }
  }
}
