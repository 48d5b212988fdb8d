/** Lists the short messages that a page shows: toasts, banners, and what a form says about its fields. */
import { perRunByKey } from '../../../page-driver/in-page/memo.ts'
import { FIELDS } from '../../../page-driver/in-page/roles.ts'
import { classWords, clean, textOf, wordsIn } from '../../../page-driver/in-page/text.ts'
import { closest, lineage } from '../../../page-driver/in-page/tree.ts'
import { isShown } from '../../../page-driver/in-page/visibility.ts'

export interface Notice {
  text: string
  /** What its classes say that it is. */
  mark?: 'error' | 'success'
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

const fieldIn = (element: Element): boolean => element.querySelector(FIELDS) !== null
const fixedBoxOf = perRunByKey((element: Element) =>
  closest(element, (each) => getComputedStyle(each).position === 'fixed'),
)

/** The element with the wrappers that add no text to it. */
function wrappersOf(element: Element): Element[] {
  const text = clean(element.textContent)
  const ancestors = [...lineage(element)].slice(0, 6)
  return ancestors.filter((each) => !each.getElementsByTagName('*')[20] && clean(each.textContent) === text)
}

function isQuestion(box: Element): boolean {
  const buttons = [...box.querySelectorAll('a, button, [role=button]')]
  return buttons.filter((button) => /\p{L}/u.test(textOf(button))).length > 1
}

function placeOf(element: Element, words: string): Notice['place'] | undefined {
  const row = element.closest('tr, [role=row]')
  if (row && !row.querySelector('input:not([type=checkbox]), select, textarea')) return undefined
  const box = fixedBoxOf(element)
  if (box && !fieldIn(box) && textOf(box, { max: LONGEST }).length < LONGEST)
    return isQuestion(box) ? undefined : 'toast'
  if (/\b(toast|snackbar|notification)\b/.test(words)) return 'toast'
  if (/\balert\b/.test(words)) return 'banner'
  if (element.closest('form') || [...lineage(element)].slice(1, 4).some(isAroundOneField)) return 'form'
  return element.closest(ANNOUNCED) ? 'banner' : 'page'
}

function isAroundOneField(element: Element): boolean {
  return !element.getElementsByTagName('*')[40] && fieldIn(element)
}

function noticeOf(element: Element): Notice[] {
  const text = textOf(element, { max: LONGEST })
  if (!/\p{L}{2}/u.test(text) || text.length > LONGEST) return []
  const wrappers = wrappersOf(element).filter((each) => !fieldIn(each))
  const parts = [...wrappers, ...(wrappers.at(-1)?.querySelectorAll('*') ?? [])]
  const words = parts.map((each) => `${classWords(each)} ${wordsIn(each.getAttribute('id') ?? '')}`).join(' ')
  const place = LABELS_A_RECORD.test(wrappers.map(classWords).join(' ')) ? undefined : placeOf(element, words)
  if (!place) return []
  const isError = /\b(errors?|errorlist|invalid|fail|failed|alert danger|toast danger)\b/.test(words)
  return [{ text, place, mark: isError ? 'error' : /\bsuccess\b/.test(words) ? 'success' : undefined }]
}

function shownNotices(): Notice[] {
  const all = [...document.querySelectorAll(CANDIDATES)].slice(-MOST_CANDIDATES)
  const small = all.filter((each) => !each.getElementsByTagName('*')[20] && /\p{L}/u.test(each.textContent))
  const shown = small.filter((each) => !fieldIn(each) && !each.closest(NOT_A_MESSAGE) && isShown(each))
  // In document order, whatever an element holds comes right after it.
  return shown.filter((each, index) => !each.contains(shown[index + 1] ?? null)).flatMap(noticeOf)
}

let refused: HTMLInputElement[] = []

function noteRefused({ target }: Event): void {
  refused.push(target as HTMLInputElement)
}

/** Call before a press, and `after` once it has settled. */
export function before(): Notice[] {
  refused = []
  addEventListener('invalid', noteRefused, true)
  return shownNotices()
}

export function after(): Notice[] {
  removeEventListener('invalid', noteRefused, true)
  // A script may check a form without sending it, but only a refusal shows the field as invalid.
  const native = refused.splice(0).filter((field) => field.matches(':user-invalid, :focus:invalid'))
  const nameOf = (field: HTMLInputElement): string => clean(field.ariaLabel ?? field.labels?.[0]?.textContent)
  return [
    ...native.map((field): Notice => {
      const text = [nameOf(field), field.validationMessage].filter(Boolean).join(': ')
      return { text, mark: 'error', place: 'native' }
    }),
    ...shownNotices(),
  ]
}
