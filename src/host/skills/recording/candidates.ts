import type { RecordingProgress } from '../../../protocol/skills.ts'
import type { RecordedAction } from '../../pipeline/types.ts'
import { isParamName } from '../file/placeholders.ts'
import { splitCell } from '../saving/templates.ts'

type Candidate = RecordingProgress['candidates'][number]

/** Controls whose name is one choice among several. */
const CHOICES = /^(option|clickable|radio|treeitem|menuitemradio|menuitemcheckbox|row|cell|gridcell|text)$/

function typedValue({ tool, args: { text }, target, secret }: RecordedAction): Candidate[] {
  const isValue = typeof text === 'string' && !secret && !/^(true|false)$/.test(text)
  return (tool === 'type' || tool === 'dialog') && isValue ? [{ value: text, name: target?.name ?? '' }] : []
}

function chosenValues({ target, around = [] }: RecordedAction): Candidate[] {
  const cells = around.map(splitCell).map(({ column = '', text }) => ({ value: text, name: column }))
  const isChoice = target && (CHOICES.test(target.role) || (target.role === 'link' && around.length > 0))
  return [...cells, ...(isChoice ? [{ value: target.name, name: '' }] : [])]
}

/** The values in a recording that could become parameters: what was typed, then what was chosen. */
export function candidatesIn(actions: RecordedAction[]): Candidate[] {
  const candidates: Candidate[] = []
  for (const { value, name } of [...actions.flatMap(typedValue), ...actions.flatMap(chosenValues)]) {
    if (value.trim() === '' || candidates.some((known) => known.value === value)) continue
    const label =
      name
        .toLowerCase()
        .match(/[\p{L}\p{N}]+/gu)
        ?.join('_') ?? ''
    const isFree = isParamName(label) && !candidates.some((known) => known.name === label)
    candidates.push({ value, name: isFree ? label : `value${candidates.length + 1}` })
  }
  return candidates
}
