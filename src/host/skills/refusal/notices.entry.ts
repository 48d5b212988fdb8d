/** Lists the short messages that a page shows: toasts, banners, and what a form says about its fields. */
import { perRunByKey } from '../../../page-driver/in-page/memo.ts'
import { FIELDS } from '../../../page-driver/in-page/roles.ts'
import { classWords, clean, textOf, wordsIn } from '../../../page-driver/in-page/text.ts'
import { closest, lineage } from '../../../page-driver/in-page/tree.ts'
import { isShown } from '../../../page-driver/in-page/visibility.ts'

export interface Notice {
  text: string
  /** What its classes say that it is. */
  mark?: 'error' | 'warning' | 'success'
  /** `native` is the browser's own refusal to send a form. */
  place: 'native' | 'toast' | 'banner' | 'form' | 'page'
}

const NAMED = 'error invalid danger fail success toast messag msg notif alert snack tip layer'.split(' ')
const ANNOUNCED = '[role=alert], [role=alertdialog], [role=status], [aria-live]'
const CANDIDATES = `${ANNOUNCED}, [style*=red], font[color], ${NAMED.map((word) => `[class*=${word} i], [id*=${word} i]`)}`
const NOT_A_MESSAGE = 'a, button, label, [role=button], [role=listbox], [role=menu], [role=log], [role=tab]'
/** These show the state of a record, in the same colours as messages. */
const LABELS_A_RECORD = /\b(tag|badge|chip|step|steps|progress|btn|dropdown|picker)\b/
const LONGEST = 300
const MOST_CANDIDATES = 2000

/** What was there before the press. Absent in a document that the press brought. */
let oldFields: Set<Element> | undefined
let refused: HTMLInputElement[] = []

const fieldsIn = perRunByKey((box: Element) =>
  [...box.querySelectorAll(FIELDS)].filter((each) => each.checkVisibility()),
)
const holdsField = (box: Element): boolean => fieldsIn(box).length > 0
const isSmall = (element: Element, most = 20): boolean => !element.getElementsByTagName('*')[most]

/** One toast has a title, a text and an icon, which only together say what it is. */
function messageAround(element: Element): Element {
  const alert = element.closest('[role=alert]')
  return alert && isSmall(alert) && !holdsField(alert) ? alert : element
}

/** The element with the wrappers that add no text to it. */
function wrappersOf(element: Element): Element[] {
  const text = clean(element.textContent)
  const ancestors = [...lineage(element)].slice(0, 6)
  return ancestors.filter((each) => isSmall(each) && clean(each.textContent) === text && !holdsField(each))
}

function isQuestion(box: Element): boolean {
  const buttons = [...box.querySelectorAll('a, button, [role=button]')]
  return buttons.filter((button) => /\p{L}/u.test(textOf(button))).length > 1
}

function placeOf(element: Element, words: string): Notice['place'] | undefined {
  const row = element.closest('tr, [role=row]')
  if (row && !row.querySelector('input:not([type=checkbox]), select, textarea')) return undefined
  const floating = closest(element, (each) => getComputedStyle(each).position === 'fixed')
  if (floating && !holdsField(floating) && textOf(floating, { max: LONGEST }).length < LONGEST)
    return isQuestion(floating) ? undefined : 'toast'
  if (/\b(toast|snackbar|notification)\b/.test(words)) return 'toast'
  const near = [...lineage(element)].slice(1, 4).find((each) => isSmall(each, 40) && holdsField(each))
  const form = element.closest('form') ?? near
  // A form that the press has only opened cannot have been refused.
  if (form && oldFields && !fieldsIn(form).some((field) => oldFields?.has(field))) return undefined
  if (/\balert\b/.test(words)) return 'banner'
  if (form) return 'form'
  return element.closest(ANNOUNCED) ? 'banner' : 'page'
}

function markOf(words: string, place: Notice['place']): Notice['mark'] {
  // In a form, "danger" is just a way to write in red.
  if (/\b(errors?|errorlist|invalid|fail|failed)\b/.test(words) || (place !== 'form' && /\bdanger\b/.test(words)))
    return 'error'
  if (/\bsuccess\b/.test(words)) return 'success'
  return place === 'toast' && /\bwarn(ing)?\b/.test(words) ? 'warning' : undefined
}

function noticeOf(element: Element): Notice[] {
  const text = textOf(element, { max: LONGEST })
  if (!/\p{L}{2}/u.test(text) || text.length > LONGEST) return []
  const wrappers = wrappersOf(element)
  const inner = [...(wrappers.at(-1)?.querySelectorAll('*') ?? [])].filter((each) => !each.closest(NOT_A_MESSAGE))
  const words = [...wrappers, ...inner]
    .map((each) => `${classWords(each)} ${wordsIn(each.getAttribute('id') ?? '')}`)
    .join(' ')
  const place = LABELS_A_RECORD.test(wrappers.map(classWords).join(' ')) ? undefined : placeOf(element, words)
  return place ? [{ text, place, mark: markOf(words, place) }] : []
}

function shownNotices(): Notice[] {
  const all = [...document.querySelectorAll(CANDIDATES)].slice(-MOST_CANDIDATES)
  const small = all.filter((each) => isSmall(each) && /\p{L}/u.test(each.textContent))
  const shown = small.filter((each) => !holdsField(each) && !each.closest(NOT_A_MESSAGE) && isShown(each))
  // In document order, whatever an element holds comes right after it.
  const innermost = shown.filter((each, index) => !each.contains(shown[index + 1] ?? null))
  return [...new Set(innermost.map(messageAround))].flatMap(noticeOf)
}

function noteRefused({ target }: Event): void {
  refused.push(target as HTMLInputElement)
}

/** Call before a press, and `after` once it has settled. */
export function before(): Notice[] {
  refused = []
  oldFields = new Set(fieldsIn(document.documentElement))
  addEventListener('invalid', noteRefused, true)
  return shownNotices()
}

export function after(): Notice[] {
  removeEventListener('invalid', noteRefused, true)
  // A script may check a form without sending it, but only a refusal shows the field as invalid.
  const invalid = refused.splice(0).filter((field) => field.matches(':user-invalid, :focus:invalid'))
  const native = invalid.map((field): Notice => {
    const name = clean(field.ariaLabel ?? field.labels?.[0]?.textContent)
    return { text: [name, field.validationMessage].filter(Boolean).join(': '), mark: 'error', place: 'native' }
  })
  const notices = [...native, ...shownNotices()]
  oldFields = undefined
  return notices
}
