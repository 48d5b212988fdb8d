/** What the panel needs to know of a page in order to pass on the person's input. Runs in an isolated world. */
import type { Point } from '../../../page-driver/types.ts'
import type { Picker, Rect } from '../../../protocol/stream.ts'

const PICKER_INPUTS = ['date', 'time', 'datetime-local', 'month', 'week', 'color']
const MAX_OPTIONS = 5000
const MAX_LABEL_LENGTH = 200

let found: Element | null = null
let picking: { field: HTMLSelectElement | HTMLInputElement; options: HTMLOptionElement[] } | undefined

function rectOf(element: Element): Rect {
  const { x, y, width, height } = element.getBoundingClientRect()
  return { x, y, width, height }
}

/** Finds the element at a point, or the focused one. If that is a frame, returns where its content begins. */
export function find(point: Point | null): Point | undefined {
  const within = (root: Document | ShadowRoot): Element | null =>
    point ? root.elementFromPoint(point.x, point.y) : root.activeElement
  found = within(document)
  while (found?.shadowRoot) {
    const inner = within(found.shadowRoot)
    if (!inner || inner === found) break
    found = inner
  }
  if (!found?.matches('iframe, frame')) return undefined
  const { x, y } = rectOf(found)
  const { paddingLeft, paddingTop } = getComputedStyle(found)
  return {
    x: x + found.clientLeft + Number.parseFloat(paddingLeft),
    y: y + found.clientTop + Number.parseFloat(paddingTop),
  }
}

export function element(): Element | null {
  return found
}

/** The keyword alone: a cursor's image would be fetched by DSH's page. */
export function cursor(): string {
  if (!found) return 'default'
  const keyword = /[a-z-]+$/.exec(getComputedStyle(found).cursor)?.[0] ?? 'auto'
  if (keyword !== 'auto') return keyword
  return found.matches(':read-write') ? 'text' : 'default'
}

/** Focuses the found element if it is a field whose pop-up Chrome would draw outside the page, and describes it. */
export function openPicker(listsOnly: boolean): Picker | undefined {
  const field = found
  if (field?.matches(':disabled')) return undefined
  if (field instanceof HTMLSelectElement && !field.multiple && field.size <= 1) {
    // Some pages fill a list only when it is pressed, and some draw their own in its place.
    const press = new MouseEvent('mousedown', { bubbles: true, cancelable: true, composed: true })
    if (getComputedStyle(field).appearance === 'base-select' || !field.dispatchEvent(press)) return undefined
    field.focus()
    const options = [...field.options].filter((option) => getComputedStyle(option).display !== 'none')
    picking = { field, options: options.slice(0, MAX_OPTIONS) }
    return {
      kind: 'list',
      box: rectOf(field),
      selected: picking.options.findIndex((option) => option.selected),
      options: picking.options.map((option) => ({
        label: option.label.slice(0, MAX_LABEL_LENGTH),
        group: option.closest('optgroup')?.label.slice(0, MAX_LABEL_LENGTH) ?? '',
        disabled: option.matches(':disabled'),
      })),
    }
  }
  if (!listsOnly && field instanceof HTMLInputElement && PICKER_INPUTS.includes(field.type) && !field.readOnly) {
    field.focus()
    picking = { field, options: [] }
    const { type: inputType, value, min, max, step } = field
    return { kind: 'value', box: rectOf(field), inputType, value, min, max, step }
  }
  return undefined
}

/** Sets the open picker's field as Chrome's own pop-up would. False if the page has removed the field or option. */
export function choose(value: string): boolean {
  if (!picking?.field.isConnected) return false
  const { field, options } = picking
  const before = field instanceof HTMLSelectElement ? field.selectedIndex : field.value
  if (field instanceof HTMLSelectElement) {
    const option = options[Number(value)]
    if (!option || !field.contains(option) || option.matches(':disabled')) return false
    option.selected = true
    if (field.selectedIndex === before) return true
  } else {
    field.value = value
    if (field.value === before) return true
  }
  field.dispatchEvent(new Event('input', { bubbles: true, composed: true }))
  field.dispatchEvent(new Event('change', { bubbles: true }))
  return true
}

/** Lets the page handle a clipboard event itself, as editors and code boxes do. True if it did. */
function offerToPage(type: 'copy' | 'cut' | 'paste', clipboardData: DataTransfer): boolean {
  const event = new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true })
  return !(found ?? document).dispatchEvent(event)
}

export function paste(text: string): boolean {
  const data = new DataTransfer()
  data.setData('text/plain', text)
  return offerToPage('paste', data)
}

/** The selected text. As in Chrome, a password cannot be copied. */
export function copy(cut: boolean): string {
  if (found instanceof HTMLInputElement && found.type === 'password') return ''
  const data = new DataTransfer()
  if (offerToPage(cut ? 'cut' : 'copy', data)) return data.getData('text/plain')
  const text = String(getSelection())
  if (cut && text) document.execCommand('delete')
  return text
}
