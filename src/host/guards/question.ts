import { domainToUnicode } from 'node:url'
import type { ControlFacts, FieldFacts } from '../../page-driver/types.ts'
import type { Language } from '../../protocol/language.ts'
import type { Intent, Question } from '../pipeline/types.ts'
import { HIDDEN } from './mask-tokens.ts'
import { EN, type QuestionWords, ZH } from './question-words.ts'
import type { Risk } from './risk/intent-risk.ts'

const LONGEST_LABEL = 80
const LONGEST_VALUE = 600
const MOST_FIELDS = 12

/** Why the person is asked. */
export type Reason = Risk | 'paste' | 'persons-tab' | 'read-only' | 'always'
type Detail = [label: string, value: string | undefined]

/** The host that an action reaches; for a control in another site's frame, both hosts. Empty off the web. */
export function siteOf({ args, pageUrl, control }: Intent): string {
  const hosts = [String(args.url ?? pageUrl), control?.frameUrl ?? ''].map(
    (url) => URL.parse(url.replace(/^blob:/, ''))?.host ?? '',
  )
  return [...new Set(hosts.filter(Boolean))].join(' › ')
}

/** Names the site, the control and what is about to be sent. Text is masked before it is shortened. */
export function questionAbout(
  intent: Intent,
  reason: Reason,
  language: Language,
  mask: (text: string) => string,
): Question {
  const words = language === 'zh' ? ZH : EN
  const site = siteOf(intent)
  const show = (text: string, most: number): string => shorten(mask(text), most)
  const details: Detail[] = [
    [words.site, withUnicodeName(site)],
    [words.action, actionOf(intent, words)],
    ...controlDetails(intent, words),
    ...payloadDetails(intent, words),
    ...fieldDetails(intent, words),
  ]
  return {
    title: words.titles[reason],
    details: details.flatMap(([label, value]) =>
      value?.trim() ? [[show(label, LONGEST_LABEL), show(value, LONGEST_VALUE)] as [string, string]] : [],
    ),
    options: [
      { id: 'once', label: words.once },
      ...(site ? [{ id: 'site', label: words.wholeSite }] : []),
      { id: 'no', label: words.no },
    ],
  }
}

/** The punycode stays, because another script's letters can imitate a well-known name. */
function withUnicodeName(site: string): string {
  return site.replace(/[\w.-]*\bxn--[\w.-]+/g, (host) => `${host} (${domainToUnicode(host)})`)
}

function actionOf({ tool, args }: Intent, words: QuestionWords): string {
  const verb = words.tools[tool] ?? tool
  if (tool === 'press') return `${verb} ${args.key}`
  if (tool === 'cdp') return `${verb} ${args.method}`
  if (tool === 'dialog' && args.accept !== true) return words.dismiss
  return tool === 'type' && args.submit === true ? words.typeAndSubmit : verb
}

function controlDetails({ tool, control, dropTarget, dialog }: Intent, words: QuestionWords): Detail[] {
  const submitsByKey = tool !== 'click' && control?.field !== undefined
  return [
    [words.control, control && nameOf(control)],
    [words.shown, control?.shown],
    [words.onto, dropTarget && nameOf(dropTarget)],
    [words.formButton, submitsByKey ? control.form?.submit : undefined],
    [words.row, control?.row === control?.name ? undefined : control?.row],
    [words.dialog, dialog?.message ?? control?.dialog],
  ]
}

function nameOf({ role, name, hint }: ControlFacts): string {
  return name ? `${role} "${name}"` : `${role} (${hint})`.replace(' ()', '')
}

function payloadDetails({ tool, args, control }: Intent, words: QuestionWords): Detail[] {
  const text = (value: unknown): string | undefined => (value === undefined ? undefined : String(value))
  return [
    [words.text, control?.field?.secret && args.text !== undefined ? HIDDEN : text(args.text)],
    [words.address, text(args.url)],
    [words.files, Array.isArray(args.paths) ? args.paths.join(', ') : text(args.save)],
    [words.script, text(args.expression)],
    [words.parameters, tool === 'cdp' && !control?.field?.secret ? JSON.stringify(args.params) : undefined],
  ]
}

/** The filled fields that go with the control, less the one that this step overwrites. */
function fieldDetails({ tool, control }: Intent, words: QuestionWords): Detail[] {
  const own = control?.field
  const isOverwritten = ({ label, name }: FieldFacts): boolean =>
    tool === 'type' && label === own?.label && name === own.name
  const isFilled = ({ type, value, secret }: FieldFacts): boolean =>
    secret || (value !== '' && !(/^(checkbox|radio)$/.test(type) && value === 'false'))
  const fields = (control?.form?.fields ?? (own ? [own] : [])).filter(
    (field) => isFilled(field) && !isOverwritten(field),
  )
  const shown = fields
    .slice(0, MOST_FIELDS)
    .map(({ label, name, value, secret }): Detail => [words.field(label || name), secret ? HIDDEN : value])
  return [...shown, [words.moreFields, fields.length > MOST_FIELDS ? String(fields.length - MOST_FIELDS) : undefined]]
}

/** One line, with nothing invisible that could reorder what the person reads. A cut says how much is missing. */
export function shorten(text: string, most: number): string {
  const line = text
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .replace(/\p{Bidi_Control}/gu, '')
    .trim()
  return line.length <= most ? line : `${line.slice(0, most).toWellFormed()}… (+${line.length - most})`
}
