/** What lies on top of the page: dialogs, whether they declare themselves or only look like one. */
import { perRun } from './memo.ts'
import { declaredName } from './names.ts'
import { shorten, textOf } from './text.ts'
import { closest, elementAt, holds, lineage } from './tree.ts'

function declaresDialog(element: Element): boolean {
  if (element.localName === 'dialog') return true
  const role = element.getAttribute('role')
  return role === 'dialog' || role === 'alertdialog' || element.getAttribute('aria-modal') === 'true'
}

function isFixed(element: Element): boolean {
  return getComputedStyle(element).position === 'fixed'
}

function fillsViewport(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect()
  return width >= innerWidth * 0.9 && height >= innerHeight * 0.9
}

/** It dims the whole page without hiding it. */
function isBackdrop(element: Element): boolean {
  const { backgroundColor, opacity } = getComputedStyle(element)
  const alpha = Number(/^rgba\(.*, ([\d.]+)\)$/.exec(backgroundColor)?.[1] ?? 1) * Number(opacity)
  return alpha > 0.05 && alpha < 1 && fillsViewport(element) && closest(element, isFixed) !== undefined
}

/** The box in the middle of the screen that sits on a backdrop, unless something in it declares a dialog. */
export const undeclaredDialog = perRun((): Element | undefined => {
  // Hit tests are costly on a long page, and most pages fail this first one.
  const backdrop = document.elementsFromPoint(2, innerHeight - 2).find(isBackdrop)
  const middle = backdrop && elementAt(innerWidth / 2, innerHeight / 2)
  if (!backdrop || !middle || closest(middle, declaresDialog)) return undefined
  const box = backdrop.contains(middle) ? backdrop : [...lineage(middle)].findLast(isPlaced)
  return box && box.querySelector('dialog, [role=dialog], [role=alertdialog]') === null && textOf(box) ? box : undefined
})

function isPlaced(element: Element): boolean {
  const { position, zIndex } = getComputedStyle(element)
  return position === 'fixed' || (position === 'absolute' && zIndex !== 'auto')
}

export function isDialog(element: Element): boolean {
  return declaresDialog(element) || element === undeclaredDialog()
}

export function dialogAround(element: Element): Element | undefined {
  return closest(element, isDialog)
}

/** Whether it is the dialog in front, and keeps presses from the page: a cookie notice is a dialog too, but does not. */
export function blocksPage(dialog: Element): boolean {
  const middle = elementAt(innerWidth / 2, innerHeight / 2)
  const front = middle && dialogAround(middle)
  if (front && !holds(front, dialog) && !holds(dialog, front)) return false
  if (dialog.matches(':modal, [aria-modal=true]') || dialog === undeclaredDialog()) return true
  return document.elementsFromPoint(2, innerHeight - 2).some(isBackdrop)
}

export function dialogTitle(dialog: Element): string {
  const heading = dialog.querySelector('h1, h2, h3, h4, h5, h6, [role=heading]')
  return shorten(declaredName(dialog) || (heading ? textOf(heading) : ''), 80)
}

/** A dialog, or a small floating box such as a pop-over that asks "Delete this?". */
export function isLayer(element: Element): boolean {
  if (isDialog(element)) return true
  if (!isPlaced(element) && !element.matches(':popover-open, [role=tooltip]')) return false
  const { width, height } = element.getBoundingClientRect()
  return width < innerWidth * 0.7 && height < innerHeight * 0.7
}

export function layerAround(element: Element): Element | undefined {
  return closest(element, (node) => (node === element ? isDialog(node) : isLayer(node)))
}

/** Elements that are on screen whatever the boxes of their ancestors say, such as a fixed banner in the footer. */
export function sampledOnScreen(): Set<Element> {
  const spots = [
    [0.5, 0.5],
    [0.5, 0.03],
    [0.5, 0.95],
    [0.05, 0.5],
    [0.92, 0.92],
  ] as const
  return new Set(spots.flatMap(([x, y]) => [...lineage(elementAt(innerWidth * x, innerHeight * y))]))
}
