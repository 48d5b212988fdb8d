/** What follows a control's ref on its line: its value and state. */
import { drawnEditorOf, drawnText } from './drawn-editors.ts'
import { hintOf, MAX_NAME, ownText, placeholderOf, wrapperOf } from './names.ts'
import { isEditor, isField, isToggleRole } from './roles.ts'
import { isSecret } from './secrets.ts'
import { classWords, clean, comparable, hasWords, quote, shorten, textOf } from './text.ts'
import { rootOf } from './tree.ts'
import { isShown } from './visibility.ts'

const MAX_VALUE = 200
const MAX_OPTIONS = 12

export function isDisabled(element: Element): boolean {
  return element.matches(':disabled') || element.closest('[aria-disabled=true]') !== null
}

export function isChecked(element: Element): boolean {
  // A switch may cancel the native toggle and keep its state only in the attribute.
  if (element instanceof HTMLInputElement && !element.matches('[role=switch][aria-checked]')) return element.checked
  return element.getAttribute('aria-checked') === 'true' || element.getAttribute('aria-pressed') === 'true'
}

/** What a field holds, as a person reads it. */
export function fieldValue(element: Element): string {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(optionLabel).join(', ')
  if (element instanceof HTMLInputElement) {
    if (element.type === 'file') return [...(element.files ?? [])].map((file) => file.name).join(', ')
    return (
      element.value || (element.getAttribute('role') === 'combobox' ? shownChoice(wrapperOf(element), element) : '')
    )
  }
  const drawn = drawnEditorOf(element)
  if (drawn) return drawnText(drawn)
  if (element instanceof HTMLTextAreaElement) return element.value
  if (isEditor(element)) return editorText(element as HTMLElement)
  return (
    element.getAttribute('aria-valuetext') ?? element.getAttribute('aria-valuenow') ?? shownChoice(element, element)
  )
}

function editorText(editor: HTMLElement): string {
  const placeholders = [...editor.querySelectorAll<HTMLElement>('[contenteditable=false]')].filter(isPlaceholder)
  const text = placeholders.reduce((rest, placeholder) => rest.replace(placeholder.innerText, ''), editor.innerText)
  return text.replace(/[\u200b\ufeff]/g, '').replace(/\n+$/, '')
}

/** The choice may be drawn by the placeholder's own element, but then in the field's colour. */
function shownChoice(box: Element, field: Element): string {
  const isFaint = (child: Element): boolean => getComputedStyle(child).color !== getComputedStyle(field).color
  const standsIn = (child: Element): boolean => isPlaceholder(child) && (box === field || isFaint(child))
  return textOf(box, { skip: (child) => standsIn(child) || child.getAttribute('role') === 'listbox' })
}

function isPlaceholder(element: Element): boolean {
  return /\bplaceholder\b/.test(classWords(element))
}

export function optionLabel(option: HTMLOptionElement): string {
  return clean(option.label)
}

export function stateOf(element: Element, role: string, name: string): string {
  const field = isField(element, role)
  const words = field && !isToggleRole(role) ? fieldState(element, role, name) : []
  if (role === 'row') words.push(...styledState(element))
  else if (!hasWords(name) || isCountOnIcon(element, name))
    words.unshift(...parenthesised(placeInSet(element) || (field ? hintOfField(element) : hintOf(element))))
  else if (!field) words.push(...otherWording(element, name))
  if (isToggleRole(role)) words.push(isMixed(element) ? 'mixed' : isChecked(element) ? 'checked' : '')
  words.push(...ariaState(element), ...(field ? validity(element) : []))
  if (role === 'clickable' || role === 'link' || isStandInButton(element, role)) words.push(...styledState(element))
  if (isDisabled(element)) words.push('disabled')
  return [...new Set(words)].filter(Boolean).join(' ')
}

function isStandInButton(element: Element, role: string): boolean {
  return role === 'button' && element.hasAttribute('role') && !element.hasAttribute('aria-pressed')
}

function isCountOnIcon(element: Element, name: string): boolean {
  return /^\d+\+?$/.test(name) && element.querySelector('i[class], svg, img') !== null
}

function parenthesised(hint: string): string[] {
  return hint ? [`(${hint})`] : []
}

function placeInSet(element: Element): string {
  const [place, size] = ['aria-posinset', 'aria-setsize'].map((name) => Number(element.getAttribute(name)))
  return place && size ? `${place} of ${size}` : ''
}

function hintOfField(element: Element): string {
  return element.getAttribute('name') || element.getAttribute('id') ? hintOf(element) : ''
}

function isMixed(element: Element): boolean {
  return (element as HTMLInputElement).indeterminate || element.getAttribute('aria-checked') === 'mixed'
}

/** A label may not say one thing while the control shows another; and a day's number needs its date. */
function otherWording(element: Element, name: string): string[] {
  const title = name.length <= 3 ? clean(element.getAttribute('title')) : ''
  if (title && title !== name) return parenthesised(shorten(title, 40))
  if (!element.hasAttribute('aria-label') && !element.hasAttribute('aria-labelledby')) return []
  const shown = shorten(ownText(element), MAX_NAME)
  return hasWords(shown) && !comparable(name).includes(comparable(shown)) ? [`shows ${quote(shown)}`] : []
}

function fieldState(element: Element, role: string, name: string): string[] {
  const value = fieldValue(element)
  if (isSecret(element, name)) return ['secret', value ? 'filled' : '']
  const placeholder = value ? '' : shorten(placeholderOf(element), 60)
  const shownValue = shorten(onOneLine(value.slice(0, MAX_VALUE * 2)), MAX_VALUE)
  return [
    value ? `= ${quote(shownValue)}` : '',
    value.length > MAX_VALUE ? `(${value.length} characters)` : '',
    placeholder && name && !comparable(placeholder).includes(comparable(name)) ? `(${placeholder})` : '',
    element instanceof HTMLSelectElement ? optionsOf(element) : '',
    role === 'slider' ? rangeOf(element) : '',
    (element as HTMLInputElement).multiple ? 'multiple' : '',
    element.hasAttribute('readonly') && role !== 'combobox' ? 'readonly' : '',
  ]
}

/** Keeps each line's indentation, which a model that rewrites code must see. */
function onOneLine(value: string): string {
  const lines = value.split('\n').filter((line) => clean(line) !== '')
  const indented = (line: string): string => ' '.repeat(line.length - line.trimStart().length) + clean(line)
  return lines.map(indented).join('\\n')
}

function optionsOf(select: HTMLSelectElement): string {
  const labels = [...select.options].filter((option) => !option.disabled && !option.hidden).map(optionLabel)
  const listed = labels.slice(0, MAX_OPTIONS).map((label) => shorten(label, 40))
  const more = labels.length - listed.length
  return `{${listed.filter(Boolean).join('|')}${more > 0 ? `|+${more} more` : ''}}`
}

function rangeOf(element: Element): string {
  const min = element.getAttribute('min') ?? element.getAttribute('aria-valuemin') ?? '0'
  const max = element.getAttribute('max') ?? element.getAttribute('aria-valuemax') ?? '100'
  return `${Number(min)}..${Number(max)}`
}

function ariaState(element: Element): string[] {
  const details = element.localName === 'summary' ? element.parentElement : null
  const expanded = details ? String(details.hasAttribute('open')) : element.getAttribute('aria-expanded')
  const current = element.getAttribute('aria-current')
  const isCombobox = element.getAttribute('role') === 'combobox'
  return [
    expanded === 'true' ? 'expanded' : expanded === 'false' && !isCombobox ? 'collapsed' : '',
    element.getAttribute('aria-selected') === 'true' ? 'selected' : '',
    element.getAttribute('aria-pressed') === 'true' ? 'pressed' : '',
    current && current !== 'false' ? 'current' : '',
    /^(a|de)scending$/.exec(element.getAttribute('aria-sort') ?? '')?.[0] ?? '',
  ]
}

/** With no role to carry it, state shows only in the class: `active`, `is-selected`, `item--disabled`. */
function styledState(element: Element): string[] {
  const classes = element.getAttribute('class') ?? ''
  const chosen = /(^|[\s_-])(selected|checked)(\s|$)|(^|\s|is-)(active|current)(\s|$)/.test(classes)
  const declared = element.hasAttribute('aria-current') || element.hasAttribute('aria-selected')
  return [chosen && !declared ? 'selected' : '', /(^|[\s_-])disabled(\s|$)/.test(classes) ? 'disabled' : '']
}

function validity(element: Element): string[] {
  const required = element.hasAttribute('required') || element.getAttribute('aria-required') === 'true'
  const native = element.matches(':user-invalid') ? (element as HTMLInputElement).validationMessage : ''
  const invalid = native !== '' || element.getAttribute('aria-invalid') === 'true'
  const source = invalid ? rootOf(element).getElementById(element.getAttribute('aria-errormessage') ?? '') : null
  const message = clean(native) || (source && isShown(source) ? textOf(source) : '')
  return [required ? 'required' : '', invalid ? `invalid${message ? ` ${quote(shorten(message, 120))}` : ''}` : '']
}
