import type { ControlFacts } from '../../../page-driver/types.ts'
import { MODIFIER } from '../../../protocol/stream.ts'
import type { InputOf } from '../../../protocol/viewer-messages.ts'

const MODIFIER_NAMES = { Control: MODIFIER.ctrl, Meta: MODIFIER.meta, Alt: MODIFIER.alt, Shift: MODIFIER.shift }
const NO_KEY_OF_ITS_OWN = /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|NumLock|Dead|Process|Unidentified)$/
const MOVES_THE_CARET = /^(Arrow\w+|Home|End|PageUp|PageDown)$/

export function modifierNames(modifiers: number): string[] {
  return Object.entries(MODIFIER_NAMES).flatMap(([name, bit]) => (modifiers & bit ? [name] : []))
}

/** Whether keys change its value. */
export function takesText({ role, field }: ControlFacts): boolean {
  return field !== undefined && field.type !== 'file' && !/checkbox|radio|switch/.test(role)
}

export function isMultiline({ field }: ControlFacts): boolean {
  return field?.type === 'textarea' || field?.type === 'editor'
}

/**
 * What a key does for a skill: `edit` changes the field, whose final text is all that counts; `leave` ends that
 * without being a step; `press` is a step.
 */
export function keyMeaning(
  { key, modifiers }: InputOf<'key'>,
  focused: ControlFacts | undefined,
): 'nothing' | 'edit' | 'leave' | 'press' {
  if (NO_KEY_OF_ITS_OWN.test(key)) return 'nothing'
  if (key === 'Tab') return 'leave'
  const isShortcut = (modifiers & ~MODIFIER.shift) !== 0
  if (isShortcut && /^[ac]$/i.test(key)) return 'nothing'
  if (!focused || !takesText(focused)) return 'press'

  if (key === 'Enter' && modifiers === MODIFIER.shift && isMultiline(focused)) return 'edit'
  if (key === 'Enter' || key === 'Escape') return 'press'
  const offersSuggestions = focused.tag === 'input' && /^(combo|text|search)box$/.test(focused.role)
  if (/^Arrow(Up|Down)$/.test(key) && offersSuggestions) return 'press'
  if (MOVES_THE_CARET.test(key) && /^(textbox|searchbox)$/.test(focused.role)) return 'nothing'
  return 'edit'
}
