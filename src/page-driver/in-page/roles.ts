/** Which elements are controls by their markup. Those that only behave like one are in `clickables.ts`. */

const FIELD_ROLES = ['textbox', 'searchbox', 'combobox', 'spinbutton', 'slider']
const TOGGLE_ROLES = ['checkbox', 'radio', 'switch', 'menuitemcheckbox', 'menuitemradio']
const ARIA_CONTROLS = new Set([
  ...FIELD_ROLES,
  ...TOGGLE_ROLES,
  ...['button', 'link', 'tab', 'menuitem', 'option', 'treeitem'],
])

const INPUT_ROLES: Record<string, string> = {
  button: 'button',
  submit: 'button',
  reset: 'button',
  image: 'button',
  checkbox: 'checkbox',
  radio: 'radio',
  range: 'slider',
  number: 'spinbutton',
  search: 'searchbox',
  file: 'file',
  color: 'color',
  date: 'date',
  time: 'time',
  month: 'month',
  week: 'week',
  'datetime-local': 'datetime',
}

export const FIELDS = [
  'input:not([type=hidden], [type=button], [type=submit], [type=reset], [type=image])',
  'select',
  'textarea',
  '[contenteditable]:not([contenteditable=false])',
  ...[...FIELD_ROLES, ...TOGGLE_ROLES].map((role) => `[role=${role}]`),
].join()

export const CONTROLS = [
  'a[href]',
  'button',
  'summary',
  'input:not([type=hidden])',
  'select',
  'textarea',
  '[contenteditable]:not([contenteditable=false])',
  ...[...ARIA_CONTROLS].map((role) => `[role=${role}]`),
].join()

export function roleOf(element: Element): string | undefined {
  const native = nativeRole(element)
  if (!element.hasAttributes()) return native
  const declared = element.getAttribute('role')?.trim().split(' ')[0]
  if (declared && ARIA_CONTROLS.has(declared)) {
    // The older pattern puts the role on a wrapper of the real input.
    const wrapsInput = !native && FIELD_ROLES.includes(declared) && element.querySelector('input:not([type=hidden])')
    return wrapsInput && declared !== 'slider' && isLaidOut(wrapsInput) ? undefined : declared
  }
  return native ?? (isEditor(element) ? 'textbox' : undefined)
}

function isLaidOut(element: Element): boolean {
  return element.checkVisibility({ opacityProperty: true }) && element.getBoundingClientRect().height > 1
}

function nativeRole(element: Element): string | undefined {
  switch (element.localName) {
    case 'a':
    case 'area':
      return element.hasAttribute('href') ? 'link' : undefined
    case 'button':
    case 'summary':
      return 'button'
    case 'select':
      return 'select'
    case 'textarea':
      return 'textbox'
    case 'input':
      return element.getAttribute('type') === 'hidden'
        ? undefined
        : (INPUT_ROLES[(element as HTMLInputElement).type] ?? 'textbox')
    case 'body':
      return document.designMode === 'on' ? 'textbox' : undefined
    default:
      return undefined
  }
}

export function isEditor(element: Element): boolean {
  if (element === document.body && document.designMode === 'on') return true
  if (!element.hasAttribute('contenteditable')) return false
  return (element as HTMLElement).isContentEditable && !element.parentElement?.isContentEditable
}

export function isToggleRole(role: string): boolean {
  return TOGGLE_ROLES.includes(role)
}

/** Its name comes from a label, never from what it holds. */
export function isField(element: Element, role: string): boolean {
  if (element instanceof HTMLInputElement) return role !== 'button'
  return FIELD_ROLES.includes(role) || role === 'select'
}

export function isRow(element: Element): boolean {
  return element.localName === 'tr' || element.getAttribute('role') === 'row'
}

export function isCell(element: Element): boolean {
  if (element.localName === 'td' || element.localName === 'th') return true
  return /^(cell|gridcell|columnheader|rowheader)$/.test(element.getAttribute('role') ?? '')
}

/** 1 to 6, or 0 for anything that is no heading. */
export function headingLevel(element: Element): number {
  const tag = element.localName
  if (tag.length === 2 && tag[0] === 'h' && tag !== 'hr') return Number(tag[1]) || 0
  if (element.getAttribute('role') !== 'heading') return 0
  return Math.min(Number(element.getAttribute('aria-level')) || 2, 6)
}
