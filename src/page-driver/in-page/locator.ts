/** Describing a control so that it can be found on another day, and finding it again. */
import type { Locator } from '../types.ts'
import { leadOf } from './identity.ts'
import { blocksPage, dialogAround, dialogTitle } from './layers.ts'
import type { Matches } from './messages.ts'
import { hintOf, nearbyLabel } from './names.ts'
import { type Control, controlOf } from './registry.ts'
import { isField } from './roles.ts'
import { allControls, byName, listed, namesakes } from './search.ts'
import { rowOf, sectionOf } from './surroundings.ts'
import { clean, comparable } from './text.ts'
import { hasUnprobedHosts } from './tree.ts'

export interface Description {
  /** Absent if nothing sets the control apart from its namesakes. */
  locator?: Locator
  /** Every text of its row. */
  around: string[]
}

function rowTextsOf({ element, role }: Control): string[] {
  return role === 'row'
    ? (rowOf(element.firstElementChild ?? element, role)?.texts ?? [])
    : (rowOf(element, role)?.texts ?? [])
}

/** What surrounds a control, the most telling first. */
function contextOf(control: Control): string[] {
  const { element, role, name } = control
  const dialog = dialogAround(element)
  const own = [isField(element, role) ? nearbyLabel(element, role) : '', name ? '' : hintOf(element)]
  const outer = [dialog ? dialogTitle(dialog) : '', sectionOf(element), clean(element.getAttribute('title'))]
  return [...rowTextsOf(control), ...own, ...outer].filter((text) => text !== '' && text !== name)
}

function isWithin(control: Control, texts: string[]): boolean {
  const context = new Set(contextOf(control).map(comparable))
  return texts.every((text) => context.has(comparable(text)))
}

export function byLocator(locator: Locator): Matches {
  if (locator.role === 'text') return byName(locator.name, false)
  // A whole walk, since it alone finds shadow roots that nothing has entered yet.
  const wanted = comparable(locator.name)
  const named = allControls().filter(({ role, name }) => role === locator.role && comparable(name) === wanted)
  const exact = named.filter((control) => isWithin(control, locator.within ?? []))
  return { exact: listed(exact), near: exact.length > 0 ? [] : listed(named), unprobed: hasUnprobedHosts() }
}

export function describe(id: number): Description {
  const control = controlOf(id)
  const { element, role, name } = control
  const around = rowTextsOf(control)
  if (role === 'text') return { locator: name ? { role, name } : undefined, around }
  // A row is named even when the control is alone today: tomorrow the only row may be somebody else's.
  const lead = isField(element, role) && name ? [] : leadOf(around).slice(-1)
  const within = [...lead, ...(name ? [] : [hintOf(element)].filter(Boolean))]
  const dialog = dialogAround(element)
  const inDialog = dialog !== undefined && blocksPage(dialog)
  let rivals = namesakes({ role, name }).filter((other) => other.element !== element && isWithin(other, within))
  if (inDialog) rivals = rivals.filter((other) => dialogAround(other.element) === dialog)
  for (const text of contextOf(control)) {
    const left = rivals.filter((other) => isWithin(other, [text]))
    if (left.length < rivals.length) within.push(text)
    rivals = left
  }
  return { locator: rivals.length > 0 ? undefined : { role, name, ...(within.length > 0 && { within }) }, around }
}
