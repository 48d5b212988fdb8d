/** Finding a target: by its number, its name, a point or the focus. */
import { surfaceOf } from './aim.ts'
import { controlAround, controlRoleOf, isItem } from './clickables.ts'
import { fingerprint, identify, looseFingerprint, meansTheSame } from './identity.ts'
import { blocksPage, dialogAround, dialogTitle } from './layers.ts'
import { controlText } from './line-writer.ts'
import type { Match, Matches, Resolution } from './messages.ts'
import { nameOf, nearbyLabel, ownText, placeholderOf } from './names.ts'
import { anchorId, type Control, controlId, controlOf, entryOf, nodeOf } from './registry.ts'
import { CONTROLS, isField, isRow, isToggleRole, roleOf } from './roles.ts'
import { rowOf, sectionOf } from './surroundings.ts'
import { clean, comparable, hasWords, quote, shorten, textOf } from './text.ts'
import { closest, elementAt, FRAMES, focusedElement, hasUnprobedHosts, holds, isFrame, knownRoots } from './tree.ts'
import { isShown } from './visibility.ts'
import { WalkRange } from './walk-range.ts'
import { Walker } from './walker.ts'

const MAX_LISTED = 8

/** Every control of this frame that a person could see, in reading order. */
export function allControls(onText?: (element: Element) => void): Control[] {
  const walker = new Walker(new WalkRange({}))
  walker.onText = onText
  walker.walk(document.documentElement)
  return walker.writer.controls
}

/** As `allControls`, for one role and name. It runs on every action, so it avoids a walk where a selector will do. */
export function namesakes({ role, name }: { role: string; name: string }): Control[] {
  const wanted = comparable(name)
  const selector = selectorOf(role)
  if (!selector) return allControls().filter((control) => control.role === role && comparable(control.name) === wanted)
  const word = /[a-z]{2,}|[\p{L}\p{N}]/u.exec(wanted)?.[0] ?? ''
  const roots = knownRoots()
  const pictured = new Set(
    roots.flatMap((root) =>
      [...root.querySelectorAll('[alt], [aria-label], slot')].map((each) => each.closest(selector)),
    ),
  )
  const mightBe = (element: Element): boolean => {
    if (role !== 'link' && role !== 'button') return true
    const text = element.textContent.toLowerCase()
    if (text.includes(word) || element.hasAttribute('aria-label') || element.hasAttribute('aria-labelledby'))
      return true
    if (element.hasAttribute('title') && element.firstElementChild === null)
      return element.getAttribute('title')?.toLowerCase().includes(word) ?? false
    // Hidden text may leave the name to a title or a picture.
    return !hasWords(text) || pictured.has(element)
  }
  const candidates = roots.flatMap((root) => [...root.querySelectorAll(selector)].filter(mightBe))
  return candidates.flatMap((element) => {
    const own = roleOf(element) === role ? nameOf(element, role) : undefined
    return own !== undefined && comparable(own) === wanted && isShown(surfaceOf(element))
      ? { element, role, name: own }
      : []
  })
}

function selectorOf(role: string): string | undefined {
  if (['clickable', 'draggable', 'row', 'text', 'canvas'].includes(role)) return undefined
  if (role === 'link') return 'a[href], [role=link]'
  return role === 'button' ? 'button, summary, input, [role=button]' : CONTROLS
}

function matchOf(control: Control): Match {
  const id = controlId(control)
  const dialog = dialogAround(control.element)
  const row = rowOf(control.element, control.role)?.texts.join(' | ')
  const context = shorten(row ?? ((dialog && dialogTitle(dialog)) || sectionOf(control.element)), 100)
  return {
    id,
    line: { text: controlText(control), ids: [id], at: id },
    context,
    modal: dialog !== undefined && blocksPage(dialog),
  }
}

export function resolve(id: number): Resolution {
  const entry = entryOf(id)
  const was = entry?.identity
  if (!entry || !was) return nodeOf(id) ? { id } : { stale: 'gone', was: '' }
  const described = `${was.role} ${quote(was.name)}${was.context.length ? ` in ${shorten(was.context.join(' | '), 100)}` : ''}`
  if (!nodeOf(id)) {
    const heirs = entry.heirless
      ? []
      : namesakes(was).filter((each) => fingerprint(identityOf(each)) === fingerprint(was))
    if (heirs.length !== 1) return { stale: 'gone', was: described }
    entry.node = new WeakRef((heirs[0] as Control).element)
  }
  const control = controlOf(id)
  const now = identityOf(control)
  if (!meansTheSame(was, now)) return { stale: 'changed', was: described, now: matchOf(control) }
  if (now.place !== was.place) {
    // The same "Send" under another person's name. Said once, after which the ref means what it stands under now.
    const before = `${described} under: ${was.place}`
    was.place = now.place
    return { stale: 'changed', was: before, now: { ...matchOf(control), context: shorten(now.place, 200) } }
  }
  // A row that differs only in its figures is the same row, unless there are several such.
  const drifted = now.context.join() !== was.context.join()
  const alike = drifted
    ? namesakes(was).filter((each) => looseFingerprint(identityOf(each)) === looseFingerprint(now))
    : []
  if (alike.length <= 1) return { id }
  entry.identity = undefined
  entry.node = new WeakRef(document.createTextNode(''))
  return { stale: 'changed', was: described, now: matchOf(control) }
}

function identityOf({ element, role, name }: Control): ReturnType<typeof identify> {
  return identify(element, role, name)
}

/** Controls with exactly this name; failing that, with this visible text or label; failing that, plain text. */
export function byName(name: string, fieldsFirst: boolean, twice = false): Matches {
  const wanted = comparable(name)
  const texts = new Set<Element>()
  const all = allControls((element) => {
    if (element.textContent.length <= name.length * 2 + 200) texts.add(element)
  })
  // A double click is meant for the text beside a checkbox, and would only toggle the box back.
  const controls = twice ? all.filter(({ role }) => !isToggleRole(role)) : all
  const fields = fieldsFirst ? controls.filter(({ element, role }) => isField(element, role) || isToggleRole(role)) : []
  const named = (control: Control): boolean => comparable(control.name) === wanted
  const aliased = (control: Control): boolean => aliasesOf(control).some((alias) => comparable(alias) === wanted)
  const unprobed = hasUnprobedHosts()
  const tiers = [
    () => fields.filter(named),
    () => fields.filter(aliased),
    () => innermost(controls.filter(named)),
    () => controls.filter(aliased),
    () => (fieldsFirst ? [] : plainTexts(texts, wanted)),
  ]
  for (const tier of tiers) {
    const found = tier()
    if (found.length > 0) return { exact: listed(found), near: [], unprobed }
  }
  const similar = (text: string): boolean => text.length > 1 && (text.includes(wanted) || wanted.includes(text))
  return { exact: [], near: listed(controls.filter((control) => similar(comparable(control.name)))), unprobed }
}

/** Those in a dialog come first, so that a cut list still holds the ones that can be reached. */
export function listed(controls: Control[]): Match[] {
  const inDialog = controls.length > MAX_LISTED ? controls.filter(({ element }) => dialogAround(element)) : []
  return [...new Set([...inDialog, ...controls])].slice(0, MAX_LISTED).map(matchOf)
}

function aliasesOf({ element, role }: Control): string[] {
  const title = clean(element.getAttribute('title'))
  if (isField(element, role)) return [title, placeholderOf(element), nearbyLabel(element, role)]
  return [title, element.hasAttribute('aria-label') || element.hasAttribute('aria-labelledby') ? ownText(element) : '']
}

export function plainTexts(elements: Set<Element>, wanted: string): Control[] {
  const says = (node: Node): boolean => comparable(node.textContent ?? '') === wanted
  const saysBesideOthers = (element: Element): boolean =>
    [...element.childNodes].some((node) => node instanceof Text && says(node))
  const found = [...elements].filter((element) => says(element) || (isItem(element) && saysBesideOthers(element)))
  return innermost(found.map((element) => ({ element, role: 'text', name: shorten(textOf(element), 100) })))
}

/** Of like-named controls that lie one inside another, such as a menu item and its checkbox, the inner one. */
export function innermost(controls: Control[]): Control[] {
  return controls.filter(
    ({ element }) => !controls.some((other) => other.element !== element && holds(element, other.element)),
  )
}

/** The id of the control that an element belongs to; of the element itself if none; or of the frame to ask next. */
function owner(element: Element | undefined): { id: number; frame: boolean } | undefined {
  if (!element) return undefined
  if (isFrame(element)) return { id: anchorId(element), frame: true }
  const control = controlAround(element)
  const label = closest(element, (node) => node instanceof HTMLLabelElement) as HTMLLabelElement | undefined
  const labelled = label?.control && !(control && label.contains(control)) ? label.control : undefined
  const chosen = labelled ?? control ?? element
  const role = isRow(chosen) ? 'row' : (controlRoleOf(chosen) ?? (chosen.localName === 'canvas' ? 'canvas' : 'text'))
  return { id: controlId({ element: chosen, role, name: nameOf(chosen, role) }), frame: false }
}

export function atPoint(x: number, y: number): ReturnType<typeof owner> {
  return owner(elementAt(x, y))
}

export function focused(): ReturnType<typeof owner> {
  return owner(focusedElement() ?? document.documentElement)
}

/** The frame elements whose content a search must cover too. */
export function shownFrames(): { id: number; modal: boolean }[] {
  const frames = knownRoots().flatMap((root) => [...root.querySelectorAll(FRAMES)].filter(isFrame))
  return frames
    .filter((frame) => frame.getBoundingClientRect().height >= 10 && isShown(frame))
    .map((frame) => {
      const dialog = dialogAround(frame)
      return { id: anchorId(frame), modal: dialog !== undefined && blocksPage(dialog) }
    })
}
