/** What the host and the skill list exchange. */

export const MAX_ROWS = 500

export type ParamValues = Record<string, string>

export interface SkillParam {
  name: string
  /** The value that was used when the skill was recorded. */
  example?: string
}

export interface SkillSummary {
  name: string
  /** Relative to the workspace, with forward slashes. */
  path: string
  description: string
  params: SkillParam[]
  /** Zero for a skill that is prose alone, which only a model can follow. */
  stepCount: number
  /** Changes whenever the file does. */
  version: string
  /** The person has switched off the questions for this version. */
  waived: boolean
  /** Why the file cannot be used. */
  problem?: string
}

export interface RowFailure {
  /** Both count from 1. The steps before this one ran. */
  row: number
  step: number
  code: string
  reason: string
  /** The site's own words, if it refused the step. */
  said: string
}

/** What a run read, and the files that it made. If `cut` characters were left off, `file` has all of it. */
export interface TextRead {
  text: string
  cut: number
  file?: string
}

/** A skill that is running in a conversation, or the last one that did. */
export interface RunProgress {
  skill: string
  running: boolean
  /** The steps with the values of the current row. */
  steps: string[]
  /** How many of them are behind it. */
  finished: number
  /** The numbers of those that were not needed. */
  passedOver: number[]
  rowCount: number
  /** Rows run in order, so those after this one have not begun. */
  row: number
  failures: RowFailure[]
  read?: TextRead
}

/** A task that the person is showing in the panel. */
export interface RecordingProgress {
  stopped: boolean
  steps: { number: number; text: string; replayable: boolean }[]
  /** Values that could become parameters, each with a suggested name. */
  candidates: { value: string; name: string }[]
}

/** What one conversation is doing with skills. */
export interface SkillActivity {
  run?: RunProgress
  recording?: RecordingProgress
}

export interface SkillList extends SkillActivity {
  skills: SkillSummary[]
}

export type SkillMessage =
  | { type: 'skills-changed' }
  | { type: 'skill-run'; run?: RunProgress }
  | { type: 'skill-recording'; recording?: RecordingProgress }

/** A name as it was typed, without what a person would not count as part of it. */
export function tidySkillName(name: string): string {
  return name.normalize('NFC').trim().replace(/\.md$/i, '').trim()
}

/** Equal for names that are one file on Windows and macOS. */
export function skillNameKey(name: string): string {
  return tidySkillName(name).toLowerCase()
}

/** `1-3, 7` */
export function ranges(numbers: number[]): string {
  const starts = numbers.filter((number, index) => numbers[index - 1] !== number - 1)
  const ends = numbers.filter((number, index) => numbers[index + 1] !== number + 1)
  return starts.map((start, index) => (start === ends[index] ? start : `${start}-${ends[index]}`)).join(', ')
}

/** The numbers of the rows of a run that has ended, by how they fared. */
export function rowsByOutcome({ rowCount, row, failures }: RunProgress): Record<'done' | 'failed' | 'left', number[]> {
  const failed = failures.map((failure) => failure.row)
  const all = Array.from({ length: rowCount }, (_, index) => index + 1)
  return { done: all.slice(0, row).filter((number) => !failed.includes(number)), failed, left: all.slice(row) }
}
