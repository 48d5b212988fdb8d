import type { ControlFacts, FieldFacts } from '../../../page-driver/types.ts'
import { harmOfActivating, harmOfChoosing, harmOfPressing, harmOfToggling } from './control-harm.ts'
import { harmInFields, harmOfAgreeing, isField, isMultiline, waitsForButton } from './surroundings.ts'
import type { Harm } from './vocabulary.ts'
import { labelOf, normalise, says } from './wording.ts'

const ENTER = /^(enter|return|numpadenter|\r|\n)$/
const SPACE = /^(space|spacebar| )$/
const COMMAND_KEY = /^(control|ctrl|meta|cmd|command|controlormeta|mod|alt|option)/
const TICKED = /^(checkbox|radio)$/
const LIST_ITEMS = /^(row|gridcell|option|listitem|treeitem)$/

/** What a key such as `Enter` or `Control+Enter` does while the control has the focus. */
export function harmOfKey(control: ControlFacts, chord: string): Harm | undefined {
  const modifiers = chord.toLowerCase().split(/\+(?=.)/s)
  const key = modifiers.pop() ?? ''
  const withCommand = modifiers.some((modifier) => COMMAND_KEY.test(modifier))
  const field = control.role === 'button' ? undefined : control.field
  const takesText = field !== undefined && !TICKED.test(field.type)
  if (ENTER.test(key) && field) {
    const isNewLine = isMultiline(field) && modifiers.includes('shift') && !withCommand
    return isNewLine ? undefined : harmOfEnter(control, field, withCommand)
  }
  if (ENTER.test(key)) return harmOfActivating(control) ?? harmOfDefaultButton(control, withCommand)
  if (SPACE.test(key)) return takesText ? undefined : harmOfActivating(control)
  // Alt+S sends in Outlook and in Chinese mail and chat.
  if (/^(key)?s$/.test(key) && modifiers.includes('alt')) return harmOfDefaultButton(control, true)
  if (takesText) return undefined
  const deletesSelection = /^(backspace|#)$/.test(key) && (withCommand || key === '#' || LIST_ITEMS.test(control.role))
  return /^(delete|del)$/.test(key) || deletesSelection ? 'delete' : undefined
}

/** What setting the field to `text` does, with Enter after it if `submit`. */
export function harmOfTyping(control: ControlFacts, text: string, submit: boolean): Harm | undefined {
  const { field } = control
  const atOnce = harmOfSetting(control, text)
  if (atOnce !== undefined || field === undefined || !(submit || /[\r\n]/.test(text))) return atOnce
  const typed = { ...field, value: text }
  const others = control.form?.fields.filter((other) => !isSame(other, field)) ?? []
  const form = control.form && { ...control.form, fields: [...others, typed] }
  return harmOfEnter({ ...control, form }, typed, false)
}

function harmOfSetting(control: ControlFacts, text: string): Harm | undefined {
  const { field, role } = control
  if (TICKED.test(field?.type ?? role) || role === 'switch')
    return text === 'false' ? undefined : harmOfToggling(control)
  if (field?.type === 'select' || role === 'listbox' || (role === 'combobox' && !field))
    return harmOfChoosing(control, text)
  // Cashiers take the payment as soon as the last digit is in.
  return field && isField(field, 'paymentPassword') && !waitsForButton(control) ? 'pay' : undefined
}

function harmOfEnter(control: ControlFacts, field: FieldFacts, withCommand: boolean): Harm | undefined {
  const { form, role } = control
  if (form?.search || role === 'searchbox' || field.type === 'search' || isField(field, 'search')) return undefined
  // In a letter's address line, Enter only completes the address.
  if (isField(field, 'recipients') && !withCommand && !form?.action && form?.fields.some(isMultiline)) return undefined
  const isAlone = (form?.fields.length ?? 0) <= 1
  const isMessage = isField(field, 'message') || (isAlone && says(normalise(control.section), (words) => words.chats))
  const submit = labelOf(form?.submit ?? '')
  const byButton = submit ? harmOfPressing({ ...control, submits: true }, submit) : undefined
  if (isMultiline(field) && !withCommand) {
    // Enter sends from a chat box, which stands alone. In a letter or an article it starts a new line.
    const standsAlone = !form?.fields.some((other) => !isSame(other, field) && /^(text|email)$/.test(other.type))
    return standsAlone && (isMessage || byButton === 'send') ? 'send' : undefined
  }
  // Without a form element, a letter's "Send" or a toolbar's "Delete" just happens to stand beside the field.
  const inLetter = !withCommand && form?.fields.some(isMultiline)
  const pressesButton = Boolean(form?.action) || control.dialog !== undefined || !(inLetter || byButton === 'delete')
  if (byButton !== undefined && pressesButton) return byButton
  if (isMessage && (isMultiline(field) || !waitsForButton(control))) return 'send'
  if (!form?.action && control.dialog === undefined) return harmInFields(control)
  return waitsForButton(control) ? undefined : harmOfAgreeing(control)
}

/** With the focus on no control, Enter presses a dialog's default button, and a shortcut presses the form's. */
function harmOfDefaultButton(control: ControlFacts, byShortcut: boolean): Harm | undefined {
  if (byShortcut) return control.form?.submit ? harmOfPressing(control, labelOf(control.form.submit)) : 'send'
  const isOnControl = /^(button|link|menuitem|tab|option)$/.test(control.role)
  return control.dialog !== undefined && !isOnControl ? harmOfAgreeing(control) : undefined
}

function isSame(a: FieldFacts, b: FieldFacts): boolean {
  return a.label === b.label && a.name === b.name && a.type === b.type
}
