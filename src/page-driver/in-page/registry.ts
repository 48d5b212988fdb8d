/** The agent's numbers for nodes. A number is never reused, and a control keeps its number while it means the same. */

import { fingerprint, type Identity, identify, leadOf, meansTheSame, placeOf, sameContext } from './identity.ts'
import { markupRevision } from './markup.ts'
import { nameOf } from './names.ts'
import { roleOf } from './roles.ts'
import { rowOf } from './surroundings.ts'

export interface Control {
  element: Element
  role: string
  name: string
}

export interface Entry {
  node: WeakRef<Node>
  identity?: Identity
  /** It is never followed to a new element: a walk saw another just like it, or saw the page without it. */
  heirless: boolean
  /** How a walk last saw it. */
  seen?: Sighting
}

interface Sighting {
  revision: number
  identity: Identity
  print: string
}

const MAX_PLACES = 1500
const MAX_ENTRIES = 400_000
const entries = new Map<number, Entry>()
const anchorIds = new WeakMap<Node, number>()
const controlIds = new WeakMap<Element, number>()
const lastWithFingerprint = new Map<string, number>()
const present = new Set<number>()
let placesAcceptedAt = -1
let lastId = 0
let nextSweep = 20_000

function add(node: Node, identity?: Identity): number {
  if (entries.size >= nextSweep) sweep()
  entries.set(++lastId, { node: new WeakRef(node), identity, heirless: false, seen: undefined })
  return lastId
}

/** Virtual lists mint numbers without end. Forgotten ones read as stale. */
function sweep(): void {
  for (const [id, { node, identity }] of entries) {
    const current = node.deref()
    const live = current?.isConnected && (!identity || controlIds.get(current as Element) === id)
    if (!live && id < lastId - 5000) entries.delete(id)
  }
  for (const [print, id] of lastWithFingerprint) if (!entries.has(id)) lastWithFingerprint.delete(print)
  nextSweep = Math.min(entries.size * 2 + 20_000, entries.size + MAX_ENTRIES)
}

/** A number for a place in the page: a heading, a pane, a frame, the start of a line. */
export function anchorId(node: Node): number {
  const known = anchorIds.get(node)
  if (known !== undefined && entries.has(known)) return known
  const id = add(node)
  anchorIds.set(node, id)
  return id
}

export function entryOf(id: number): Entry | undefined {
  return entries.get(id)
}

export function nodeOf(id: number): Node | undefined {
  const node = entries.get(id)?.node.deref()
  return node?.isConnected ? node : undefined
}

/** For numbers that the driver has just resolved. */
export function elementOf(id: number): Element {
  const node = entries.get(id)?.node.deref()
  if (!(node instanceof Element)) throw new Error('the element is gone')
  return node
}

export function controlOf(id: number): Control {
  const element = elementOf(id)
  const role = roleOf(element) ?? entries.get(id)?.identity?.role ?? 'text'
  return { element, role, name: nameOf(element, role) }
}

/** Numbers the controls that one walk saw. A re-rendered control inherits its predecessor's if that is beyond doubt. */
export function controlIdsOf(controls: Control[], mayInherit: boolean): number[] {
  return numbered(
    controls,
    controls.map((control) => lastSighting(control) ?? sight(control)),
    mayInherit,
  )
}

export function controlId(control: Control): number {
  return numbered([control], [sight(control)], false)[0] as number
}

function sight({ element, role, name }: Control): Sighting {
  const identity = identify(element, role, name)
  return { revision: markupRevision(), identity, print: fingerprint(identity) }
}

/** In unchanged markup a control stands where it stood. An action never relies on this: it looks again. */
function lastSighting({ element, role, name }: Control): Sighting | undefined {
  const seen = entries.get(controlIds.get(element) ?? 0)?.seen
  return seen?.revision === markupRevision() && seen.identity.role === role && seen.identity.name === name
    ? seen
    : undefined
}

function numbered(controls: Control[], sightings: Sighting[], mayInherit: boolean): number[] {
  const counts = new Map<string, number>()
  for (const { print } of sightings) counts.set(print, (counts.get(print) ?? 0) + 1)
  const ids = controls.map(({ element }, index) => {
    const seen = sightings[index] as Sighting
    const { identity, print } = seen
    const twinned = counts.get(print) !== 1
    const id = keptId(element, seen) ?? (twinned || !mayInherit ? undefined : inheritedId(element, print))
    const final = id ?? add(element, identity)
    const entry = entries.get(final) as Entry
    entry.heirless ||= twinned
    entry.seen = seen
    controlIds.set(element, final)
    lastWithFingerprint.set(print, final)
    present.delete(final)
    present.add(final)
    return final
  })
  if (mayInherit) closeAbsentees()
  return ids
}

/** The model is shown the page, or has changed it itself, so it knows what its controls now stand under. */
export function acceptPlaces({ ifMarkupChanged = false } = {}): void {
  if (ifMarkupChanged && placesAcceptedAt === markupRevision()) return

  placesAcceptedAt = markupRevision()

  for (const id of [...present].slice(-MAX_PLACES)) {
    const identity = entries.get(id)?.identity
    const element = identity?.place ? nodeOf(id) : undefined
    if (identity && element) identity.place = placeOf(element as Element)
  }
}

/** A control that comes back after an absence, like the "OK" of a dialog opened again, is a new one. */
function closeAbsentees(): void {
  for (const id of present) {
    const entry = entries.get(id)
    const element = entry?.node.deref()
    if (element?.isConnected && controlIds.get(element as Element) === id) continue
    present.delete(id)
    if (entry) entry.heirless = true
  }
}

function keptId(element: Element, now: Sighting): number | undefined {
  const id = controlIds.get(element)
  const { identity, seen } = entries.get(id ?? 0) ?? {}
  return identity && (seen === now || meansTheSame(identity, now.identity)) ? id : undefined
}

function inheritedId(element: Element, print: string): number | undefined {
  const id = lastWithFingerprint.get(print)
  const entry = id === undefined ? undefined : entries.get(id)
  if (!entry || entry.heirless || entry.node.deref()?.isConnected) return undefined
  entry.node = new WeakRef(element)
  return id
}

/**
 * Accepts what an action did to its own target: "Play" became "Pause", or a choice now shows in the field's row.
 * A name that another control had means that the list has shifted, and is not accepted.
 */
export function acceptOwnEffect(id: number, filled: boolean): void {
  const entry = entries.get(id)
  if (!entry?.identity || !nodeOf(id)) return
  const { element, role, name } = controlOf(id)
  const was = entry.identity
  const now = identify(element, role, name)
  if (
    name !== was.name &&
    sameContext(was, now) &&
    !lastWithFingerprint.has(fingerprint(now)) &&
    now.href === was.href
  ) {
    if (!isOneOfSeries(element)) entry.identity = { ...was, name }
  }
  if (filled) acceptRowAround(element)
}

function isOneOfSeries(element: Element): boolean {
  const item = element.closest('li, tr, [role=row], [role=option], [role=listitem]')
  if (item) return rowOf(element, 'button')?.element !== item
  const like = [element.nextElementSibling, element.previousElementSibling]
  return element.localName !== 'button' && like.some((sibling) => sibling?.localName === element.localName)
}

function acceptRowAround(field: Element): void {
  const scope = field.closest('tr, li, form, [role=row], [role=dialog]') ?? field.parentElement
  for (const element of scope?.querySelectorAll('*') ?? []) {
    const id = controlIds.get(element)
    const entry = id === undefined ? undefined : entries.get(id)
    if (!entry?.identity?.context.length) continue
    const was = entry.identity
    const row = rowOf(element, was.role, was.href !== '')
    const sameLead = row && leadOf(row.texts).join() === leadOf(was.context).join()
    if (sameLead && row.element.contains(field)) entry.identity = { ...was, context: row.texts }
  }
}
