/** Code editors that draw their text themselves and take keys through a textarea that nobody sees. */
import { lineage } from './tree.ts'
import { isInline, isShown } from './visibility.ts'

const MIN_HEIGHT = 30

/** The box that shows what is typed into this textarea, if it is such a one. */
export function drawnEditorOf(element: Element | null): Element | undefined {
  if (!(element instanceof HTMLTextAreaElement) || element.getAttribute('spellcheck') !== 'false') return undefined
  if (!element.checkVisibility({ visibilityProperty: true }) || isShown(element)) return undefined
  const box = [...lineage(element)].slice(1, 3).find((node) => node.clientHeight >= MIN_HEIGHT)
  return box && isShown(box) && box.querySelectorAll('textarea').length === 1 ? box : undefined
}

/** The lines that it has drawn, which for a long text are only those near the view. Line numbers and blank lines are left out. */
export function drawnText(editor: Element): string {
  return linesIn(editor).join('\n')
}

function linesIn(box: Element): string[] {
  if (!isShown(box) || box.localName === 'textarea') return []
  const holdsLines = [...box.children].some((child) => !isInline(getComputedStyle(child).display))
  if (holdsLines) return [...box.children].flatMap(linesIn)
  const text = box.textContent.replaceAll('\u00a0', ' ').replaceAll('\u200b', '')
  const isLineNumber = /^\d+$/.test(text) && getComputedStyle(box).position === 'absolute'
  return isLineNumber || text.trim() === '' ? [] : [text]
}
