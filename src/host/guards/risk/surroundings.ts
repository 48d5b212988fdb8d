import type { ControlFacts, FieldFacts } from '../../../page-driver/types.ts'
import type { FieldKind, Harm } from './vocabulary.ts'
import { harmCommanded, harmMentioned, labelOf, normalise, says, showsPrice, wordsOf } from './wording.ts'

/** A longer first phrase is a sentence, not a title. */
const LONGEST_TITLE = 40
const REPORTS_SUCCESS =
  /\b(successfully|(was|were|has been|have been) \w+(ed|sent))\b|\w (complete|successful|confirmed|placed|sent)$|成功|已(删除|发送|发布|支付|提交)[^的]?$/
const DIALOG_BUTTONS = /( ?(确 ?[定认]|取 ?消|confirm|cancel))+$/
const ABOUT_PRIVACY = /\bcookies?\b|privacy (policy|notice)|隐私/
const ENDPOINTS: [Harm, RegExp][] = [
  ['delete', /\b(delete|del|destroy|remove|trash|unsubscribe|revoke)\b/],
  ['pay', /\b(pay|charges?|purchase|transfers?|withdraw|place ?order|donate)( (confirm|submit|do|\d+))*$/],
  ['publish', /\b(publish|comments?|replies|reviews)$/],
  ['send', /\b(send|sendmail|contact|messages)$/],
]

export function isField(field: FieldFacts, kind: FieldKind): boolean {
  const names = [normalise(field.label), wordsOf(`${field.name} ${field.autocomplete}`)]
  return names.some((name) => says(name, (words) => words.fields[kind]))
}

export function isMultiline({ type }: FieldFacts): boolean {
  return type === 'textarea' || type === 'editor'
}

/** What a dialog asks the person to agree to. A notice that something has happened asks nothing. */
export function harmAsked(dialog: string | undefined): Harm | undefined {
  const text = normalise(dialog ?? '')
  if (ABOUT_PRIVACY.test(text)) return undefined
  // The buttons' own "确定" must not make every dialog a question.
  const sentences = text.replace(DIALOG_BUTTONS, '').split(/(?<=[?。!]|\.(?= ))/)
  const asked = sentences
    .map((sentence) => sentence.trim())
    .filter((sentence) => says(sentence, (words) => words.asks) && !REPORTS_SUCCESS.test(sentence))
    .map(harmMentioned)
    .find(Boolean)
  if (asked !== undefined) return asked
  return says(text, (words) => words.irreversible) ? (harmMentioned(text) ?? 'delete') : undefined
}

/** What the first words of a dialog or heading announce: "Delete user", "转账". */
function harmInTitle(passage: string | undefined): Harm | undefined {
  const text = normalise(passage ?? '')
  if (REPORTS_SUCCESS.test(text)) return undefined
  const [title = ''] = text.split(/[.。!?:]|(?<=\p{Script=Han}) /u)
  return harmCommanded(title.slice(0, LONGEST_TITLE))
}

/** What a form's fields show that sending it does, whatever its button says. */
export function harmInFields({ form }: ControlFacts): Harm | undefined {
  if (form === undefined || form.search) return undefined
  const has = (kind: FieldKind): boolean => form.fields.some((field) => isField(field, kind))
  const signsIn = form.fields.some((field) => field.type === 'password' && !isField(field, 'card'))
  const isDateRange = form.fields.some((field) => field.type === 'date' && isField(field, 'payee'))
  if (has('paymentPassword') || (has('card') && !signsIn) || (has('amount') && has('payee') && !isDateRange))
    return 'pay'
  return has('confirmation') ? 'delete' : form.fields.map(harmChosen).find(Boolean)
}

/** A choice that the form's button carries out: a bulk action, or "Publish now" beside "Keep as a draft". */
function harmChosen({ type, label, name, value }: FieldFacts): Harm | undefined {
  if (type === 'select' && /action|操作/i.test(label + name)) return harmCommanded(labelOf(value))
  const chosen = type === 'radio' && value === 'true' ? harmCommanded(labelOf(label)) : undefined
  // A way of paying is chosen a step before the payment.
  return chosen === 'pay' ? undefined : chosen
}

/** What "OK", "Submit" or "Continue" does here. */
export function harmOfAgreeing(control: ControlFacts): Harm | undefined {
  const asked = harmAsked(control.dialog) ?? harmInTitle(control.dialog)
  if (asked !== undefined || control.form?.search) return asked
  const isFinal = says(normalise(control.dialog ?? ''), (words) => words.final)
  return harmInFields(control) ?? harmInHeading(control) ?? (isFinal ? 'send' : harmOfPosting(control))
}

/** "Confirm" with a verb that we do not know. */
export function harmOfConfirming(control: ControlFacts, label: string): Harm | undefined {
  if (!says(label, (words) => words.confirms)) return undefined
  return isPriced(control) ? 'pay' : 'send'
}

/** A button that repeats the first word of its dialog or heading, as "Empty" does under "Empty bucket", carries it out. */
export function harmEchoed({ dialog, section }: ControlFacts, label: string): Harm | undefined {
  const title = normalise(dialog ?? section)
  return title.startsWith(label) ? harmInTitle(title) : undefined
}

/** What a form's own button does when its name is not one that we know. */
export function harmOfSubmitting(control: ControlFacts): Harm | undefined {
  const filled = control.form?.fields.filter((field) => field.value.trim() !== '') ?? []
  if (filled.some((field) => isField(field, 'amount'))) return 'pay'
  const sendsText = filled.some((field) => isMultiline(field) && !isField(field, 'note'))
  return sendsText ? 'send' : harmOfAction(control)
}

function harmInHeading({ section, dialog, form }: ControlFacts): Harm | undefined {
  const heading = labelOf(section)
  if (REPORTS_SUCCESS.test(heading)) return undefined
  // A date picker's or a filter's "OK" says nothing about the page behind it.
  if (dialog !== undefined && !normalise(dialog).includes(heading)) return undefined
  const isBill = says(heading, (words) => words.reviewsPayment) || showsPrice(heading)
  if (isBill && !form?.fields.some(isCouponField)) return 'pay'
  const isSent = form !== undefined && says(heading, (words) => words.reachesPeople)
  return harmAsked(section) ?? harmCommanded(heading) ?? harmInTitle(section) ?? (isSent ? 'send' : undefined)
}

function isCouponField({ label }: FieldFacts): boolean {
  return /promo|coupon|voucher|discount|gift|优惠|折扣/.test(normalise(label))
}

function harmOfPosting(control: ControlFacts): Harm | undefined {
  const hasMessage = control.form?.fields.some((field) => isMultiline(field) && isField(field, 'message'))
  return hasMessage ? 'send' : harmOfAction(control)
}

function harmOfAction({ form }: ControlFacts): Harm | undefined {
  return form?.method === 'post' ? harmOfEndpoint(form.action.replace(/^\w+:\/\/[^/]*|[?#].*/g, '')) : undefined
}

function harmOfEndpoint(path: string): Harm | undefined {
  const words = wordsOf(path)
  return ENDPOINTS.find(([, pattern]) => pattern.test(words))?.[0]
}

/** Fields that are only grouped by layout may have any button beside them, and often act without one. */
export function waitsForButton({ form }: ControlFacts): boolean {
  return form !== undefined && form.action !== '' && form.submit !== ''
}

export function isPriced({ name, row, section, dialog = '' }: ControlFacts): boolean {
  return [name, row, section, dialog].some((text) => showsPrice(normalise(text)))
}

/** Something is written beside the control, so "Reply" sends it rather than opening an editor. */
export function hasDraft({ form }: ControlFacts): boolean {
  const isWritten = (field: FieldFacts): boolean =>
    field.value.trim() !== '' &&
    (isMultiline(field) || (/^(text|email)$/.test(field.type) && !isField(field, 'search')))
  return form !== undefined && !form.search && form.fields.some(isWritten)
}
