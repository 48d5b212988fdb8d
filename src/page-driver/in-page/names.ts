/** Accessible names, except that what a person can see wins over hidden text, and no field's value is ever read. */
import { perMarkup } from './markup.ts'
import { perRunByKey } from './memo.ts'
import { CONTROLS, FIELDS, isCell, isEditor, isField, isToggleRole } from './roles.ts'
import { classWords, clean, hasWords, shorten, textOf, wordsIn } from './text.ts'
import { isElement, isPageRoot, parentOf, rootOf } from './tree.ts'
import { isShown } from './visibility.ts'

export const MAX_NAME = 100
/** Text that nobody sees may name a control, but it gets no room for a sentence. */
const MAX_HIDDEN_NAME = 40
const MAX_NEARBY_LABEL = 40
const SAYS_NOTHING = /^(请(输入|选择|填写)(内容)?|(please )?(select|enter|input|choose)( here)?|type here)[.…]*$/i
const DEFAULT_BUTTONS: Record<string, string> = { submit: 'Submit', reset: 'Reset' }

/** `element.labels` searches the whole document for each field. */
const labelsIn = perMarkup((root) => {
  const labels = new Map<Element, HTMLLabelElement[]>()
  for (const label of root.querySelectorAll('label')) {
    if (label.control) labels.set(label.control, [...(labels.get(label.control) ?? []), label])
  }
  return labels
})

export function labelsOf(element: Element): HTMLLabelElement[] {
  return labelsIn(rootOf(element)).get(element) ?? []
}

const namesByRole = perRunByKey((role: string) => perRunByKey((element: Element) => computeName(element, role)))

export function nameOf(element: Element, role: string): string {
  return namesByRole(role)(element)
}

function computeName(element: Element, role: string): string {
  // A sortable header's label describes the next click, and so changes with each.
  const name =
    (element.localName === 'th' ? ownText(element) : '') ||
    declaredName(element) ||
    (isField(element, role) ? fieldName(element, role) : contentName(element, role))
  return shorten(name, MAX_NAME)
}

function attribute(element: Element, name: string): string {
  return clean(element.getAttribute(name))
}

export function declaredName(element: Element): string {
  const ids = element.getAttribute('aria-labelledby')?.split(/\s+/) ?? []
  const sources = ids.flatMap((id) => rootOf(element).getElementById(id) ?? [])
  // A drawn select may point at its own value, which is no name.
  const outside = sources.filter((source) => !(element.matches('[role=combobox]') && element.contains(source)))
  const named = outside.map((source) => attribute(source, 'aria-label') || shownText(source) || hiddenText(source))
  return clean(named.join(' ')) || attribute(element, 'aria-label')
}

function shownText(element: Element): string {
  return isShown(element) ? textOf(element, { skip: (child) => child.matches(FIELDS) }) : ''
}

function hiddenText(element: Element): string {
  const text = textOf(element, { spoken: true, skip: (child) => child.matches(FIELDS) })
  return text.length <= MAX_HIDDEN_NAME ? text : ''
}

function fieldName(element: Element, role: string): string {
  const labels = labelsOf(element)
  const label = clean(labels.map(shownText).join(' '))
  if (label) return label.replace(/^\*\s*|\s*[:：]?\s*\*?$/g, '') || label
  const placeholder = placeholderOf(element)
  const own =
    attribute(element, 'title') || (SAYS_NOTHING.test(placeholder) || !hasWords(placeholder) ? '' : placeholder)
  return own || clean(labels.map(hiddenText).join(' ')) || nearbyLabel(element, role) || placeholder
}

export function placeholderOf(element: Element): string {
  const names = ['placeholder', 'aria-placeholder', 'data-placeholder']
  return names.map((name) => attribute(element, name)).find(Boolean) ?? ''
}

function contentName(element: Element, role: string): string {
  if (element instanceof HTMLInputElement) {
    return (
      clean(element.value) || attribute(element, 'alt') || DEFAULT_BUTTONS[element.type] || attribute(element, 'title')
    )
  }
  const shown = ownText(element)
  if (hasWords(shown)) return shown
  const label = role === 'button' || isToggleRole(role) ? clean(labelsOf(element).map(shownText).join(' ')) : ''
  const spoken = element.firstElementChild ? textOf(element, { spoken: true, skip: isSubmenu }) : ''
  const pictured = element.querySelector('img[alt]') !== null || spoken.length <= MAX_HIDDEN_NAME ? spoken : ''
  const name = label || (hasWords(pictured) ? pictured : '') || attribute(element, 'title') || attribute(element, 'alt')
  return name || shown || (isToggleRole(role) ? nearbyLabel(element, role) : generatedText(element))
}

/** Words that a style sheet puts there. */
function generatedText(element: Element): string {
  const contents = ['::before', '::after'].map((pseudo) => getComputedStyle(element, pseudo).content)
  const text = clean(contents.map((content) => /^"(.*)"$/.exec(content)?.[1] ?? '').join(' '))
  return text.length > 1 && hasWords(text) ? text : ''
}

/** What the control itself shows, without its submenu or the buttons on it. */
export function ownText(element: Element): string {
  const skip = (child: Element): boolean => isSubmenu(child) || child.localName === 'button'
  return textOf(element, { max: MAX_NAME, skip }) || (element.querySelector('button') ? textOf(element) : '')
}

export function isSubmenu(element: Element): boolean {
  const role = element.getAttribute('role')
  return role === 'group' || role === 'menu' || (element.localName === 'ul' && element.querySelector(CONTROLS) !== null)
}

/** The text that a person would take for an unlabelled field's label: just before it, or after a checkbox. */
export function nearbyLabel(element: Element, role: string): string {
  const sides = isToggleRole(role) ? (['nextSibling', 'previousSibling'] as const) : (['previousSibling'] as const)
  const wrapper = role === 'combobox' ? wrapperOf(element) : element
  let node: Element | undefined = wrapper
  for (let depth = 0; node && depth < 6 && !isPageRoot(node); depth++) {
    if (isCell(node) && node.parentElement && isDataRow(node.parentElement)) return columnTitle(node)
    for (const side of sides) {
      const text = textBeside(node, side)
      // An editor's line numbers are no label.
      if (text && isEditor(element) && !/\p{L}/u.test(text)) return ''
      if (text) return text.length <= MAX_NEARBY_LABEL ? text.replace(/^\*\s*|\s*[:：]?\s*\*?$/g, '') : ''
    }
    node = parentOf(node)
    if (node && !isCell(node) && shownFieldsIn(node) > 1) break
  }
  return ''
}

function shownFieldsIn(element: Element): number {
  const fields = element.querySelectorAll(FIELDS)
  const counts = (field: Element): boolean =>
    field.checkVisibility() && !isReplaced(field) && !field.parentElement?.closest('[role=combobox]')
  return fields.length > 4 ? fields.length : [...fields].filter(counts).length
}

/** A native select that was put out of sight, for a drawn one to take its place. */
function isReplaced(element: Element): boolean {
  return element.localName === 'select' && !isShown(element)
}

function isDataRow(row: Element): boolean {
  const header = row.closest('table')?.querySelector('tr')
  return !header || header.querySelector('td') === null || row.childElementCount > 4
}

function columnTitle(cell: Element): string {
  const header = cell.closest('table')?.querySelector('tr')?.children[(cell as HTMLTableCellElement).cellIndex]
  return header?.localName === 'th' && header !== cell ? shorten(textOf(header), MAX_NEARBY_LABEL) : ''
}

function textBeside(node: Node, side: 'nextSibling' | 'previousSibling'): string {
  for (let sibling = node[side], steps = 0; sibling && steps < 4; sibling = sibling[side], steps++) {
    if (sibling instanceof Text && hasWords(sibling.data)) return clean(sibling.data)
    if (!isElement(sibling) || !sibling.checkVisibility() || isReplaced(sibling)) continue
    if (sibling.matches(`${CONTROLS}, h1, h2, h3`) || sibling.querySelector(`${FIELDS}, button`)) return ''
    if (sibling instanceof HTMLLabelElement && sibling.control && !isReplaced(sibling.control)) return ''
    const text = shownText(sibling)
    if (hasWords(text)) return text
  }
  return ''
}

/** The box that a page draws around a bare input, with its shown value, placeholder and arrow. */
export function wrapperOf(field: Element): Element {
  let wrapper = field
  for (let depth = 0; depth < 4; depth++) {
    const parent = parentOf(wrapper)
    if (!parent || isPageRoot(parent) || parent.localName === 'form' || parent.querySelector('label')) break
    if (shownFieldsIn(parent) > 1 || !isDrawnAround(parent, wrapper)) break
    wrapper = parent
    const { borderBottomWidth, boxShadow } = getComputedStyle(wrapper)
    if (Number.parseFloat(borderBottomWidth) > 0 || boxShadow.includes('inset')) return wrapper
  }
  return getComputedStyle(wrapper).cursor === 'auto' ? field : wrapper
}

function isDrawnAround(outer: Element, inner: Element): boolean {
  return outer.getBoundingClientRect().height <= Math.max(inner.getBoundingClientRect().height + 24, 100)
}

const ICON_NOISE =
  /^(icons?|iconfont|fa[a-z]?|mdi|bi|glyphicon|svg|img|btn|button|outlined?|filled|solid|fw|lg|sm|xs|is|.|.*\d.*|.+icon)$/

const ACTION_WORD =
  /\b(plus|minus|add|prev|next|first|last|close|clear|delete|remove|edit|search|calendar|expand|collapse|more)\b/

/** The best guess at what an unnamed control is for, from its icon, attributes or address. */
export function hintOf(element: Element): string {
  const icon = element.querySelector('i[class], [class*=icon i], svg, img') ?? element
  const glyph = icon.querySelector('use')
  const sources = [
    attribute(icon, 'title') || attribute(icon, 'data-icon') || attribute(element, 'data-tooltip'),
    glyph?.getAttribute('href') ?? glyph?.getAttribute('xlink:href') ?? '',
    element.getAttribute('name') ?? '',
    icon === element ? '' : lastClassWords(icon),
    fileStem(icon.getAttribute('src')),
    element.getAttribute('id') ?? element.getAttribute('data-action') ?? '',
    fileStem(element.getAttribute('href')),
    lastClassWords(element),
  ]
  const guesses = sources.map(tellingWords).filter(Boolean)
  // One word may be only the library's prefix to an icon class.
  const [first = ''] = guesses
  return shorten(first.includes(' ') ? first : (guesses.find((guess) => ACTION_WORD.test(guess)) ?? first), 30)
}

function tellingWords(source: string): string {
  const words = wordsIn(source).split(' ')
  return [...new Set(words.filter((word) => word && !ICON_NOISE.test(word)))].slice(-3).join(' ')
}

/** Of `icon icon-trash` the last class that says anything is the most specific. */
function lastClassWords(element: Element): string {
  const classes = [...element.classList].filter((name) => tellingWords(name) !== '')
  const telling =
    classes.findLast((name) => /icon|^fa-/i.test(name)) ?? classes.find((name) => ACTION_WORD.test(wordsIn(name)))
  return telling ?? classes.at(-1) ?? classWords(element)
}

function fileStem(url: string | null): string {
  if (!url || /^(data|blob|javascript):/i.test(url)) return ''
  const path = url.replace(/[?#].*$/, '').replace(/\/$/, '')
  return path.slice(path.lastIndexOf('/') + 1).replace(/\.\w{2,4}$/, '')
}
