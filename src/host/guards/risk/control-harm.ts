import type { ControlFacts } from '../../../page-driver/types.ts'
import {
  harmAsked,
  harmEchoed,
  harmInFields,
  harmOfAgreeing,
  harmOfConfirming,
  harmOfSubmitting,
  hasDraft,
  isField,
  isPriced,
  waitsForButton,
} from './surroundings.ts'
import { HARMS, type Harm } from './vocabulary.ts'
import { commands, harmCommanded, labelOf, normalise, says, wordsOf } from './wording.ts'

/** Their names are content or places, whatever they say. */
const NOT_COMMANDS =
  /^(tab|treeitem|row|cell|columnheader|rowheader|heading|textbox|searchbox|combobox|listbox|slider|spinbutton|article|paragraph|document)$/
const TOGGLES = /^(checkbox|switch|radio|menuitemcheckbox|menuitemradio)$/
/** Longer text on something that is not a button is content. */
const MOST_COMMAND_WORDS = 4
const READING_MATTER =
  /\b(help|docs?|faqs?|support|wiki|blog|articles?|questions?|guides?|news|library|reference|manual|tags?|search|pull|commit)\b/
const DELETING_ADDRESS =
  /[?&](action|act|op|do|cmd|method)=(del|delete|destroy|remove|trash)(?![a-z])|\/\d+\/(delete|destroy|remove)\/?(\?|$)|[/_](del|delete|destroy|remove)(\.\w+)?(\/\d+\/?$|\?(.*&)?\w*id=)/i
const ICONS: [Harm, RegExp][] = [
  ['delete', /\b(trash\w*|delete|del|destroy|remove|bin|ashbin|shanchu|lajitong)\b|🗑/u],
  ['pay', /\b(pay|paypal|buy|purchase)\b/],
  ['publish', /\b(publish|fabu)\b/],
  ['send', /\b(send|paper ?plane|fasong)\b/],
]
const CLEARS_A_CHOICE = /\b(tag|chip|token|filter|search|clear|choice|selection|select2?|multiselect)\b/

/** What clicking the control, or pressing Enter or Space on it, would do. */
export function harmOfActivating(control: ControlFacts): Harm | undefined {
  const { shown } = control
  const isLabel = shown !== undefined && labelOf(shown) !== '' && shown.split(' ').length <= MOST_COMMAND_WORDS
  return harmByName(control) ?? (isLabel ? harmByName({ ...control, name: shown }) : undefined)
}

function harmByName(control: ControlFacts): Harm | undefined {
  const { role, name, href } = control
  if (TOGGLES.test(role)) return harmOfToggling(control)
  if (role === 'option') return harmOfChoosing(control, name)
  if (NOT_COMMANDS.test(role) || (control.field && role !== 'button')) return undefined
  const label = labelOf(name)
  if (href !== undefined && leadsElsewhere(href, control.frameUrl)) return harmOfFollowing(control, label, href)
  // In a mailbox this is the folder.
  if (role === 'link' && label === 'trash') return undefined
  const isContent = !/^(button|menuitem|link)$/.test(role) && label.split(' ').length > MOST_COMMAND_WORDS
  return isContent ? undefined : harmOfPressing(control, label)
}

/** What a button with this label does in the control's place. */
export function harmOfPressing(control: ControlFacts, label: string): Harm | undefined {
  const commanded = harmCommanded(label)
  if (commanded !== undefined) return commanded
  if (commands(label, (words) => words.costs) && isPriced(control)) return 'pay'
  if (commands(label, (words) => words.posts) && hasDraft(control)) return 'send'
  if (says(label, (words) => words.declines)) return undefined
  if (says(label, (words) => words.agrees)) return harmOfAgreeing(control) ?? harmOfConfirming(control, label)
  if (!/[a-z]{2}|\p{Script=Han}/u.test(label)) return harmOfIcon(control)
  const warned = harmAsked(control.dialog) ?? harmEchoed(control, label)
  if (warned !== undefined) return warned
  if (control.dialog !== undefined && /\b(danger(ous)?|destructive)\b/.test(wordsOf(control.hint))) return 'delete'
  const submits = control.submits || labelOf(control.form?.submit ?? '') === label
  if (!submits || control.form?.search || says(label, (words) => words.fields.search)) return undefined
  return harmInFields(control) ?? (says(label, (words) => words.keeps) ? undefined : harmOfSubmitting(control))
}

/** For a control with no name that we can read. */
function harmOfIcon(control: ControlFacts): Harm | undefined {
  const { name, hint } = control
  const words = `${wordsOf(hint)} ${name}`
  if (CLEARS_A_CHOICE.test(words)) return undefined
  if (/\b(arrow ?(up|right)|submit|enter)\b/.test(words) && hasDraft(control)) return harmOfSubmitting(control)
  const titled = hint.match(/\p{Script=Han}+/gu)?.map((title) => harmCommanded(labelOf(title))) ?? []
  return ICONS.find(([, pattern]) => pattern.test(words))?.[0] ?? titled.find(Boolean)
}

/** `#` and `javascript:` links are buttons by another name. */
function leadsElsewhere(href: string, frameUrl: string): boolean {
  return !/^javascript:|#!?$|^$/i.test(href) && href !== frameUrl
}

/** Older sites delete on a plain GET: `/orders/7/delete`, `del.php?id=7`, `?action=delete`. */
export function addressDeletes(address: string): boolean {
  return DELETING_ADDRESS.test(address)
}

function harmOfFollowing(control: ControlFacts, label: string, href: string): Harm | undefined {
  const [, path = '', query = '', fragment = ''] = /^(?:\w+:\/\/[^/]*)?([^?#]*)([^#]*)(.*)$/.exec(href) ?? []
  if (addressDeletes(href)) return 'delete'
  const isAnchor = /^#[^/!]/.test(fragment) && control.row === '' && control.dialog === undefined
  // A blog's own "Delete" leads to /articles/7, while a manual's leads to a page about deleting.
  const isAboutRecord = !label.includes(' ') && /[/=]\d+(\/|&|$)/.test(path + query)
  if (isAnchor || (READING_MATTER.test(wordsOf(path)) && !isAboutRecord)) return undefined
  if (label === '') return harmOfIcon(control) === 'delete' && control.row !== '' ? 'delete' : undefined
  if (says(label, (words) => words.agrees) && control.dialog !== undefined) return harmOfPressing(control, label)
  const isBlunt = says(label, (words) => words.blunt) && label.split(' ').length <= MOST_COMMAND_WORDS
  return isBlunt ? harmCommanded(label) : undefined
}

/** A box in a form waits for the form's button; a switch, or a box with no button, acts at once. */
export function harmOfToggling(control: ControlFacts): Harm | undefined {
  const { role, name, field, form } = control
  const waits = waitsForButton(control) || says(labelOf(form?.submit ?? ''), (words) => words.keeps)
  if (field?.value === 'true' || (role !== 'switch' && waits)) return undefined
  const label = labelOf(name)
  if (role === 'switch' && /^(delete|删除)/.test(label) && label.split(' ').length <= MOST_COMMAND_WORDS)
    return 'delete'
  return HARMS.find((harm) => says(label, (words) => words.switches[harm]))
}

/** A list with no button beside it acts as soon as something is chosen. */
export function harmOfChoosing(control: ControlFacts, choice: string): Harm | undefined {
  const { field, form, section } = control
  const isFilter = field ? isField(field, 'filter') : says(normalise(section), (words) => words.fields.filter)
  if (waitsForButton(control) || form?.search || isFilter) return undefined
  const label = labelOf(choice)
  return says(label, (words) => words.blunt) || /trash|回收站/.test(label) ? harmCommanded(label) : undefined
}

export function harmOfDropping(dragged: ControlFacts | undefined, target: ControlFacts): Harm | undefined {
  const place = labelOf(target.name)
  if (/^(trash|bin|recycle bin|deleted( items)?|delete)\b|回收站|垃圾[桶箱]|废纸篓|已删除|删除$/.test(place))
    return 'delete'
  const slider = labelOf(dragged?.name ?? '')
  if (/^(slide|swipe|drag) to|[滑拖]动/.test(slider)) return harmCommanded(slider)
  return place === '' ? harmOfIcon(target) : undefined
}
