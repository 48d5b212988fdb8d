/** Describing a control so that it can be found on another day, and finding it again. */
import type { Locator } from '../types.ts'
import { dialogAround, dialogTitle } from './layers.ts'
import type { Matches } from './messages.ts'
import { hintOf, nameOf, nearbyLabel } from './names.ts'
import { type Control, controlOf } from './registry.ts'
import { FIELDS, isField, roleOf } from './roles.ts'
import { type Cell, rowCellsOf } from './row-cells.ts'
import { allControls, listed, namesakes, plainTexts } from './search.ts'
import { sectionOf } from './surroundings.ts'
import { clean, comparable } from './text.ts'
import { enterAllRoots, hasUnprobedHosts, rootOf } from './tree.ts'

/** Among a locator's texts, it says that the control is in a dialog. The page's "Save" is never the dialog's. */
const IN_DIALOG = 'dialog'
/** One word with three digits or more, but no amount, date or time. */
const RECORD_ID = /^(?![\d/.-]*[/.-][\d/.-]*$)(?=(\D*\d){3})[\p{L}\p{N}#_/.-]+$/u
const MAX_FIELDS = 60
const COUNT = /(?<![\w-])\d{1,2}(?![\w-])/
/** Menus and lists float, so the heading before them is chance. */
const HAS_NO_SECTION = /^(link|option|menuitem\w*|tab|treeitem|text)$/

export interface Description {
  /** Absent if nothing sets the control apart from its namesakes. */
  locator?: Locator
  /** Every text of its row. */
  around: string[]
}

function spelt({ text, column }: Cell): string {
  return column ? `${column}: ${text}` : text
}

/** A button is known by the fields of its form, whatever the page is titled. */
function formFieldsOf({ element, role }: Control): string[] {
  const form = role === 'button' ? (element as HTMLButtonElement).form : undefined
  const fields = [...(form?.querySelectorAll(FIELDS) ?? [])]
    .slice(0, MAX_FIELDS)
    .filter((field) => field.checkVisibility())
  const labels = fields.filter((field) => field !== element).map((field) => nameOf(field, roleOf(field) ?? ''))
  return labels.filter(Boolean).map((label) => `form: ${label}`)
}

/** What surrounds a control, the most telling first. */
function contextOf(control: Control): string[] {
  const { element, role, name } = control
  const cells = rowCellsOf(control)
  const dialog = dialogAround(element)
  const own = [isField(element, role) ? nearbyLabel(element, role) : '', name ? '' : hintOf(element)]
  const outer = [
    ...(dialog ? [IN_DIALOG, dialogTitle(dialog)] : []),
    sectionOf(element),
    clean(element.getAttribute('title')),
  ]
  return [...cells.map(spelt), ...own, ...outer, ...formFieldsOf(control), ...cells.map((cell) => cell.text)].filter(
    Boolean,
  )
}

function standsAmong(control: Control, texts: string[]): boolean {
  if (dialogAround(control.element) && !texts.includes(IN_DIALOG)) return false
  const context = new Set(texts.length > 0 ? contextOf(control).map(comparable) : [])
  return texts.every((text) => context.has(comparable(text)))
}

function allNamed(locator: Locator): Control[] {
  if (locator.role !== 'text') {
    enterAllRoots()
    return namesakes(locator)
  }
  const texts = new Set<Element>()
  allControls((element) => texts.add(element))
  return plainTexts(texts, comparable(locator.name))
}

export function byLocator(locator: Locator): Matches {
  const named = allNamed(locator)
  const exact = named.filter((control) => standsAmong(control, locator.within ?? []))
  return { exact: listed(exact), near: exact.length > 0 ? [] : listed(named), unprobed: hasUnprobedHosts() }
}

/** The cells that will say the same tomorrow: ids and words, not amounts, times or row numbers. */
function steadyCellsOf(control: Control): Cell[] {
  const isSteady = ({ text }: Cell): boolean => RECORD_ID.test(text) || (/\p{L}/u.test(text) && !COUNT.test(text))
  return rowCellsOf(control).filter((cell) => isSteady(cell) && comparable(cell.text) !== comparable(control.name))
}

/** A row is named even when the control is alone today: tomorrow the only row may be somebody else's. */
function rowNameOf(control: Control, peers: Control[]): string[] {
  const steady = steadyCellsOf(control)
  const [first] = steady.length > 0 ? steady : rowCellsOf(control).filter(({ text }) => /\p{L}/u.test(text))
  // Beside a labelled field in a form stand only hints and errors.
  const isInForm = isField(control.element, control.role) && control.name !== '' && !first?.column
  if (!first || (isInForm && peers.length === 0)) return []
  const id = steady.slice(0, 2).find(({ text }) => RECORD_ID.test(text))
  if (id) return [spelt(id)]
  const firsts = [control, ...peers.slice(0, 20)].map((each) => steadyCellsOf(each)[0]?.text)
  const isKey =
    first.text === sectionOf(control.element) || (peers.length > 0 && new Set(firsts).size === firsts.length)
  return (isKey ? [first] : [first, ...steady.slice(1, 2)]).map(spelt)
}

/** The dialog, the form or, on a page of several, the section: if this "Submit" goes, another must not take its place. */
function placeOf(control: Control, hasRow: boolean): string[] {
  const { element, role } = control
  const dialog = dialogAround(element)
  const steady = (title: string): string[] => (title === '' || COUNT.test(title) ? [] : [title])
  if (dialog) return [IN_DIALOG, ...steady(dialogTitle(dialog))]
  if (hasRow || HAS_NO_SECTION.test(role)) return []
  const [field] = formFieldsOf(control).flatMap(steady)
  if (field) return [field]
  const section = sectionOf(element)
  const titles = [...rootOf(element).querySelectorAll('h2, h3, h4, h5, h6, legend')]
  const own = titles.find((title) => clean(title.textContent) === section)
  return own && titles.some((title) => title !== own && title.localName === own.localName) ? steady(section) : []
}

export function describe(id: number): Description {
  const control = controlOf(id)
  const { element, role, name } = control
  const around = rowCellsOf(control).map(spelt)
  const named = role === 'text' ? allNamed(control) : namesakes(control)
  const peers = named.filter((other) => other.element !== element)
  if (role === 'canvas' || (role === 'text' && peers.length === named.length)) return { around }

  const row = rowNameOf(control, peers)
  const hint = name ? '' : hintOf(element)
  const within = [...row, ...(hint ? [hint] : []), ...placeOf(control, row.length > 0)]
  let rivals = peers.filter((other) => standsAmong(other, within))
  for (const text of rivals.length > 0 ? contextOf(control) : []) {
    const left = rivals.filter((other) => standsAmong(other, [...within, text]))
    if (left.length < rivals.length) within.push(text)
    rivals = left
  }
  return { locator: rivals.length > 0 ? undefined : { role, name, ...(within.length > 0 && { within }) }, around }
}
