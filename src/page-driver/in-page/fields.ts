/** The parts of filling a field that happen inside the page. The keys themselves come from the driver. */
import { isPointer } from './clickables.ts'
import { drawnEditorOf } from './drawn-editors.ts'
import { dialogAround, layerAround } from './layers.ts'
import type { FieldKind, Matches } from './messages.ts'
import { wrapperOf } from './names.ts'
import { controlOf, elementOf } from './registry.ts'
import { FIELDS, isEditor, isToggleRole } from './roles.ts'
import { allControls, innermost, listed } from './search.ts'
import { fieldValue, isChecked, optionLabel } from './states.ts'
import { clean, comparable } from './text.ts'
import { focusedElement, holds, lineage } from './tree.ts'

const VALUE_TYPES = new Set(['date', 'time', 'month', 'week', 'datetime-local', 'range', 'color'])

export interface FieldInfo {
  kind: FieldKind
  /** The input's type, for saying which format it takes. */
  type: string
  /** It opens a list or a calendar when it is pressed. */
  opens: boolean
  expanded: boolean
  multiline: boolean
  value: string
}

export function fieldInfo(id: number): FieldInfo {
  const { element, role } = controlOf(id)
  const kind = kindOf(element, role)
  return {
    kind,
    type: element instanceof HTMLInputElement ? element.type : role,
    opens: role === 'combobox',
    expanded: element.getAttribute('aria-expanded') === 'true',
    multiline: kind === 'editor' || element instanceof HTMLTextAreaElement,
    value: readField(id),
  }
}

function kindOf(element: Element, role: string): FieldKind {
  if (isToggleRole(role) || element.hasAttribute('aria-pressed')) return 'toggle'
  if (element instanceof HTMLSelectElement) return 'select'
  if (isEditor(element) || drawnEditorOf(element)) return 'editor'
  if (element instanceof HTMLTextAreaElement) return element.readOnly ? 'picker' : 'text'
  if (!(element instanceof HTMLInputElement)) {
    if (role === 'slider') return 'slider'
    return role === 'combobox' || element.hasAttribute('aria-haspopup') ? 'picker' : 'none'
  }
  if (role === 'button' || role === 'file') return role === 'file' ? 'file' : 'none'
  if (element.readOnly) return 'picker'
  if (VALUE_TYPES.has(element.type)) return 'value'
  return boxesFrom(element).length > 1 ? 'split' : 'text'
}

/** A code or number spread over several short boxes, from this one on. */
function boxesFrom(input: HTMLInputElement): HTMLInputElement[] {
  const isBox = (each: HTMLInputElement): boolean => lengthOf(each) >= 1 && lengthOf(each) <= 4 && !each.disabled
  if (!isBox(input)) return [input]
  for (const group of [...lineage(input)].slice(1, 4)) {
    const boxes = [...group.querySelectorAll('input')].filter((each) => each.checkVisibility() && isBox(each))
    const sameLine = boxes.filter(
      (box) => Math.abs(box.getBoundingClientRect().y - input.getBoundingClientRect().y) < 8,
    )
    if (sameLine.length > 2) return sameLine.slice(sameLine.indexOf(input))
  }
  return [input]
}

/** How many characters each box of a split field takes. */
export function boxLengths(id: number): number[] {
  return boxesFrom(elementOf(id) as HTMLInputElement).map(lengthOf)
}

function lengthOf(box: HTMLInputElement): number {
  return box.maxLength < 0 && box.size === 1 ? 1 : box.maxLength
}

export function readField(id: number, boxes = 1): string {
  const { element, role } = controlOf(id)
  if (isToggleRole(role) || element.hasAttribute('aria-pressed')) return String(isChecked(element))
  if (boxes > 1)
    return boxesFrom(element as HTMLInputElement)
      .slice(0, boxes)
      .map(fieldValue)
      .join('')
  return element instanceof HTMLInputElement && !element.readOnly && element.value ? element.value : fieldValue(element)
}

export function sliderValue(id: number): number {
  return Number.parseFloat(elementOf(id).getAttribute('aria-valuenow') ?? '')
}

export interface Focusing {
  /** One box of a split field. */
  box?: number
  select?: boolean
}

/** Returns whether keys will now reach the element. */
export async function focus(id: number, { box = 0, select }: Focusing): Promise<boolean> {
  const own = elementOf(id)
  const element = (box > 0 ? boxesFrom(own as HTMLInputElement)[box] : own) as HTMLElement | undefined
  if (!element) return false
  // A frame's body counts as focused even while the focus is outside the frame.
  if (element === document.body || !holds(element, focusedElement())) element.focus({ preventScroll: true })
  const reached = holds(element, focusedElement()) || (element === document.body && document.designMode === 'on')
  if (!reached || !select) return reached
  // A framework answers the focus in a microtask, and may write the value anew, which would undo the selection.
  await scheduler.postTask(() => {}, { priority: 'user-blocking' })
  selectContent()
  return true
}

/** Selects all that the focused field holds, so that the next text replaces it. Returns whether there was any. */
export function selectContent(): boolean {
  const element = focusedElement()
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return false
  element.select()
  return element.value !== ''
}

/** Moves the focus on, as Tab would, from a field whose list or calendar may be lying over this one. */
export function blurOtherField(id: number): boolean {
  const [element, next] = [focusedElement(), elementOf(id) as HTMLElement]
  if (!(element instanceof HTMLElement) || element === next || !element.matches(FIELDS)) return false
  element.blur()
  if (dialogAround(next) === dialogAround(element)) next.focus({ preventScroll: true })
  return true
}

export function blur(id: number): void {
  ;(elementOf(id) as HTMLElement).blur()
}

function announce(element: Element): void {
  element.dispatchEvent(new Event('input', { bubbles: true, composed: true }))
  element.dispatchEvent(new Event('change', { bubbles: true }))
}

/** For inputs with a picker of Chrome's own. Returns false, changing nothing, for a value in the wrong format. */
export function setValue(id: number, value: string): boolean {
  const input = elementOf(id) as HTMLInputElement
  const trial = document.createElement('input')
  trial.type = input.type
  trial.value = value
  const numeric = input.type === 'range' && Number.isFinite(Number.parseFloat(value))
  const invalid = input.type === 'color' ? trial.value !== value.toLowerCase() : trial.value === '' && value !== ''
  if (input.type === 'range' ? !numeric : invalid) return false
  input.focus({ preventScroll: true })
  input.value = value
  announce(input)
  return true
}

/** Chooses options by label, else by value. Without a single match for each, nothing changes and the labels come back. */
export function selectOptions(id: number, text: string): { chosen: string } | { labels: string[] } {
  const select = elementOf(id) as HTMLSelectElement
  const options = [...select.options].filter((option) => !option.matches(':disabled'))
  const find = (wanted: string): HTMLOptionElement | undefined => {
    const tiers = [
      options.filter((option) => optionLabel(option) === clean(wanted)),
      options.filter((option) => comparable(optionLabel(option)) === comparable(wanted)),
      options.filter((option) => option.value === wanted),
    ]
    const found = tiers.find((tier) => tier.length > 0) ?? []
    return new Set(found.map((option) => option.value)).size === 1 ? found[0] : undefined
  }
  const several = select.multiple && !find(text) ? text.split(/[,，、\n]/).filter((each) => each.trim()) : [text]
  const chosen = several.map(find)
  if (chosen.includes(undefined)) {
    const wanted = comparable(text)
    const similar = options.map(optionLabel).filter((label) => comparable(label).includes(wanted))
    return { labels: similar.length > 0 ? similar : options.map(optionLabel) }
  }
  select.focus({ preventScroll: true })
  for (const option of select.options) option.selected = chosen.includes(option)
  const labels = fieldValue(select)
  announce(select)
  return { chosen: labels }
}

let offeredBefore = new WeakSet<Element>()

function namedControls(text: string): ReturnType<typeof allControls> {
  const wanted = comparable(text)
  const titled = (element: Element): boolean => comparable(element.getAttribute('title') ?? '') === wanted
  // A calendar names its days in words.
  const day = /^\d{4}-\d\d-\d\d$/.test(wanted) ? Date.parse(`${wanted}T00:00`) : Number.NaN
  const dated = (name: string): boolean => /\d{4}/.test(name) && Date.parse(name) === day
  return allControls().filter(({ element, name }) => comparable(name) === wanted || titled(element) || dated(name))
}

/**
 * Called before a list is opened, so that a like-named control elsewhere on the page is not taken for an option.
 * Returns whether the list is open already.
 */
export function noteOptions(id: number, text: string): boolean {
  const open = elementOf(id).getAttribute('aria-expanded') === 'true'
  const controls = namedControls(text).filter(({ element, role }) => !(open && isOption(element, role)))
  offeredBefore = new WeakSet(controls.map(({ element }) => element))
  return open
}

function isOption(element: Element, role: string): boolean {
  return role === 'option' || (layerAround(element) !== undefined && isPointer(getComputedStyle(element).cursor))
}

export function offeredOptions(id: number, text: string): Matches {
  const box = wrapperOf(elementOf(id))
  const fresh = namedControls(text).filter(({ element }) => !offeredBefore.has(element) && element !== box)
  return { exact: listed(innermost(fresh)), near: [] }
}

/** The file input that a button or drop zone stands for, if there is just one close by. */
export function fileInputNear(id: number): HTMLInputElement | undefined {
  const element = elementOf(id)
  if (element instanceof HTMLInputElement && element.type === 'file') return element
  for (const group of [...lineage(element)].slice(0, 3)) {
    const inputs = group.querySelectorAll<HTMLInputElement>('input[type=file]')
    if (inputs.length > 0) return inputs.length === 1 ? inputs[0] : undefined
  }
  return undefined
}

export function takesSeveralFiles(id: number): boolean | undefined {
  return fileInputNear(id)?.multiple
}
