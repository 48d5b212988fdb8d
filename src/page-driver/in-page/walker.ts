/** One pass over the rendered tree that writes text and controls in reading order. */
import { behaviourOf, isPointer, mayAct, mayHoldControls, type Surroundings } from './clickables.ts'
import { drawnEditorOf } from './drawn-editors.ts'
import { isPartOfPrice, markFigure } from './figures.ts'
import { dialogTitle, isDialog, undeclaredDialog } from './layers.ts'
import { titled, writeLeaf } from './leaves.ts'
import { LineWriter } from './line-writer.ts'
import { declaredName, isSubmenu, labelsOf, MAX_NAME, nameOf, wrapperOf } from './names.ts'
import { paneState } from './panes.ts'
import type { Control } from './registry.ts'
import { CONTROLS, headingLevel, isCell, isField, isRow, roleOf } from './roles.ts'
import { isSecret } from './secrets.ts'
import { placesBefore } from './spans.ts'
import { comparable, squeeze, textOf } from './text.ts'
import { forEachChild, isElement, isPageRoot, noteLikelyHost, tagOf } from './tree.ts'
import {
  drawnTwin,
  hidesItself,
  isConcealedInput,
  isDrawnTwin,
  isInline,
  isShown,
  NEVER_SHOWN,
  showsText,
} from './visibility.ts'
import type { Band, WalkRange } from './walk-range.ts'

interface Scope extends Surroundings {
  /** The text here is already part of a control's name. */
  mute: boolean
  /** In a view: the part of the screen that this element's children can show in. */
  band: Band | undefined
  /** The box outside which children are cut off for good, like the other slides of a carousel. */
  clip: Element | undefined
  /** Inside a `pre`, where a line break between two highlighted words counts. */
  pre: boolean
  /** The innermost control around this element. */
  control: Control | undefined
}

/** Most of a page. With none of these attributes such an element is no control, row, heading, leaf or declared dialog. */
const PLAIN_TAGS = new Set(
  'div span p li ul ol dl dt dd section nav header footer code em strong b i small tbody table'.split(' '),
)
const TELLING_ATTRIBUTES = '[role], [inert], [contenteditable], [aria-modal]'

export class Walker {
  readonly writer = new LineWriter()
  /** Every element that showed text of its own, for finding a target that is no control. */
  onText?: (element: Element) => void
  readonly #range: WalkRange
  #lastRowWithActions?: Element

  constructor(range: WalkRange) {
    this.#range = range
  }

  walk(root: Element): void {
    const flags = { pointer: false, inControl: false, delegated: false, mute: false, pre: false }
    this.#visit(root, { ...flags, band: this.#range.band, clip: undefined, control: undefined })
  }

  #visit(element: Element, outer: Scope): void {
    const tag = tagOf(element)
    const plain = PLAIN_TAGS.has(tag) && !element.matches(TELLING_ATTRIBUTES)
    if (!plain && (NEVER_SHOWN.has(tag) || tag === 'area')) return
    const band = this.#range.bandFor(element, outer.band)
    if (band === false) return
    const style = getComputedStyle(element)
    const { display } = style
    if (tag === 'input' && isConcealedInput(element)) {
      this.#concealedInput(element, outer)
      return
    }
    if (display === 'none' || (!plain && element.hasAttribute('inert'))) return
    if (hidesItself(element, style, display)) {
      const input = tag === 'textarea' ? element : element.firstElementChild
      if (input && drawnEditorOf(input)) this.#writeField(input)
      else if (style.opacity === '0') this.#hiddenActions(element)
      return
    }
    if (outer.clip && isCutOff(element, style, outer.clip)) return
    noteLikelyHost(element, tag)
    const flows = display === 'inline' || display === 'contents' || (tag !== 'td' && isPartOfPrice(element))
    const block = tag === 'br' || !(flows || isInline(display))
    if (block) this.writer.break()
    else if (!flows) this.writer.text(' ', element)
    const scope = band === outer.band ? outer : { ...outer, band }
    const { cursor } = style
    if (plain && onlyHolds(element, style, display, cursor, scope)) this.#children(element, style, scope)
    else this.#render(element, style, cursor, scope)
    if (block) this.writer.break()
  }

  #render(element: Element, style: CSSStyleDeclaration, cursor: string, outer: Scope): void {
    const scope: Scope = { ...outer, pointer: isPointer(cursor), delegated: false }
    if (element.localName === 'pre') scope.pre = true
    // A walk that resumes inside an element has shown the element itself already.
    const resuming = this.#range.seeking
    if (element instanceof HTMLLabelElement && element.control) {
      this.#label(element, element.control, style, scope)
      return
    }
    const role = roleOf(element) ?? behaviourOf(element, cursor, outer)
    if (role === 'items') scope.delegated = true
    else if (role && !isRow(element) && !isCell(element)) {
      if (style.visibility === 'visible') this.#control(element, role, style, scope, resuming)
      else {
        this.#hiddenActions(element)
        this.#children(element, style, scope)
      }
      return
    }
    if (!resuming && !writeLeaf(this.writer, element, style, scope.mute)) return
    this.#container(element, style, scope, role === 'items' ? undefined : role, resuming)
  }

  /** A row's buttons often keep their place but show only under the mouse. */
  #hiddenActions(element: Element): void {
    const row = element.parentElement?.closest('li, tr, [role=row], [role=listitem]')
    if (!row || row === this.#lastRowWithActions || !(element.matches(CONTROLS) || mayHoldControls(element))) return
    if (!isShown(row) || element.getBoundingClientRect().height > row.getBoundingClientRect().height) return
    this.#lastRowWithActions = row
    this.writer.text(' (hover for more) ', element)
  }

  #container(
    element: Element,
    style: CSSStyleDeclaration,
    scope: Scope,
    role: string | undefined,
    resuming: boolean,
  ): void {
    const { writer } = this
    if (style.overflowY !== 'visible') this.#overflow(element, style, scope, resuming)
    else if (scope.clip && style.position === 'fixed') scope.clip = undefined
    if (isDialog(element)) {
      this.#dialog(element, style, scope, resuming)
      return
    }
    const level = scope.mute ? 0 : headingLevel(element)
    const holds = !writer.holding && (level > 0 || isDataRow(element))
    if (holds) writer.hold(element, level)
    else if (isCell(element)) writer.cell(placesBefore(element))
    if (role && isRow(element)) {
      if (!resuming) writer.control({ element, role: 'row', name: '' })
      this.#children(element, style, { ...scope, inControl: true, band: undefined })
    } else if (role) this.#control(element, role, style, scope, resuming)
    else this.#children(element, style, holds ? { ...scope, band: undefined } : scope)
    if (holds) writer.release()
  }

  #overflow(element: Element, style: CSSStyleDeclaration, scope: Scope, resuming: boolean): void {
    const state = this.writer.holding || scope.mute ? undefined : paneState(element, style)
    if (state && !resuming) this.writer.marker(`${titled('pane', declaredName(element))} ${state}`, element)
    if (isPageRoot(element) && !state) return
    if (scope.band) scope.band = this.#range.narrow(scope.band, element)
    const hidesRest = !state && style.overflowY !== 'auto' && style.overflowX !== 'auto' && style.overflowY !== 'scroll'
    const overflows =
      element.scrollWidth > element.clientWidth * 1.5 || element.scrollHeight > element.clientHeight * 1.5
    if (!hidesRest) scope.clip = undefined
    else if (overflows && element.clientHeight < innerHeight * 0.9) scope.clip = element
  }

  #dialog(element: Element, style: CSSStyleDeclaration, scope: Scope, resuming: boolean): void {
    const { writer } = this
    const outer = { indent: writer.indent, modal: writer.modal }
    writer.break()
    writer.modal = true
    if (!resuming && !outer.modal && style.visibility === 'visible') {
      writer.marker(titled('dialog', dialogTitle(element)), element)
    }
    if (!outer.modal) writer.indent++
    this.#children(element, style, { ...scope, band: undefined, clip: undefined, mute: false, inControl: false })
    writer.break()
    Object.assign(writer, outer)
  }

  #control(element: Element, role: string, style: CSSStyleDeclaration, scope: Scope, resuming: boolean): void {
    if (role === 'link' && isPermalink(element)) return
    const field = isField(element, role)
    const name = nameOf(element, role)
    if (addsNothing({ element, role, name }, scope)) return
    // Too much text for a name: the control gets its opening, and the rest follows as text.
    const long = !field && name.length >= MAX_NAME - 1 && name.endsWith('…') && !declaredName(element)
    if (!resuming) this.writer.control({ element, role, name }, field ? saidBy(element, name) : undefined)
    if (field && !element.querySelector('[role=option]')) return
    if (long || resuming || (element.firstElementChild && mayHoldControls(element)) || element.shadowRoot) {
      if (long) this.writer.break()
      this.#children(element, style, {
        ...scope,
        control: { element, role, name },
        inControl: true,
        mute: !long,
        band: undefined,
      })
    }
  }

  #label(label: HTMLLabelElement, control: HTMLElement, style: CSSStyleDeclaration, scope: Scope): void {
    const standsIn = isConcealedInput(control) && labelsOf(control).find(isShown) === label
    if (standsIn && !this.#range.seeking) this.#writeField(control)
    const names =
      standsIn || (control.checkVisibility() && !declaredName(control) && label.textContent.length < MAX_NAME)
    this.#children(label, style, { ...scope, mute: scope.mute || names, inControl: true, pointer: true })
  }

  /** With no label to stand for it, a hidden file input can still take files, and a hidden checkbox has a drawn twin. */
  #concealedInput(input: HTMLInputElement, scope: Scope): void {
    if (labelsOf(input).some(isShown)) return
    if (input.type === 'file' ? !scope.inControl : input.checkVisibility() || drawnTwin(input)) this.#writeField(input)
  }

  #writeField(element: Element): void {
    const role = roleOf(element) as string
    const name = nameOf(element, role)
    this.writer.control({ element, role, name }, saidBy(element, name))
  }

  #children(element: Element, style: CSSStyleDeclaration, scope: Scope): void {
    const closed = element.localName === 'details' && !element.hasAttribute('open')
    if (element.hasAttribute('hidden') && style.contentVisibility === 'hidden') return
    let shown: boolean | undefined
    forEachChild(element, (child) => {
      if (!this.#range.admits(child, this.writer)) return
      if (isElement(child)) {
        if (closed && child.localName !== 'summary') return
        this.#visit(child, scope.mute && isSubmenu(child) ? { ...scope, mute: false, inControl: false } : scope)
      } else if (child instanceof Text && !scope.mute && !closed) {
        const text = squeeze(child.data)
        if ((text === ' ' || text === '') && !scope.pre) this.writer.text(' ', child)
        else {
          shown ??= showsText(style)
          if (shown) this.#text(child, text, element, style)
        }
      }
    })
  }

  #text(node: Text, text: string, parent: Element, style: CSSStyleDeclaration): void {
    this.onText?.(parent)
    if (!node.data.includes('\n') || style.whiteSpaceCollapse === 'collapse') {
      this.writer.text(markFigure(text, parent, style), node)
      return
    }
    node.data.split('\n').forEach((line, index) => {
      if (index > 0) this.writer.break()
      if (line) this.writer.text(squeeze(line), node)
    })
  }
}

/** Whether a plain element does nothing but hold its children, and hands on its scope as it is. */
function onlyHolds(
  element: Element,
  style: CSSStyleDeclaration,
  display: string,
  cursor: string,
  scope: Scope,
): boolean {
  if (scope.clip || scope.pointer !== isPointer(cursor) || mayAct(element, cursor, scope)) return false
  return display === 'inline' || (style.overflowY === 'visible' && element !== undeclaredDialog())
}

/** Whether pressing it does only what pressing a control that is listed already does. */
function addsNothing({ element, role, name }: Control, { control: outer }: Scope): boolean {
  if (role !== 'clickable') return false
  return isDrawnTwin(element) || outer?.name === name || outer?.element.localName === 'button'
}

/** A custom select draws its choice or its placeholder beside the input. */
function saidBy(field: Element, name: string): string[] {
  const drawn = field.getAttribute('role') === 'combobox' && !isSecret(field, name) ? textOf(wrapperOf(field)) : ''
  return [name, drawn].filter(Boolean).map(comparable)
}

function isPermalink(link: Element): boolean {
  return /^[¶#§🔗]$/u.test(link.textContent) && /^#./.test(link.getAttribute('href') ?? '')
}

/** Old pages lay themselves out with tables. Only a row of plain cells reads as one line. */
function isDataRow(element: Element): boolean {
  if (!isRow(element)) return false
  return element.childElementCount > 0 && element.querySelector('table, iframe, h1, h2, h3') === null
}

function isCutOff(element: Element, style: CSSStyleDeclaration, clipper: Element): boolean {
  if (style.position === 'fixed') return false
  if (style.position === 'absolute' && !clipper.contains((element as HTMLElement).offsetParent)) return false
  const clip = clipper.getBoundingClientRect()
  const { left, right, top, bottom, height } = element.getBoundingClientRect()
  return height > 0 && (left >= clip.right - 1 || right <= clip.left + 1 || top >= clip.bottom || bottom <= clip.top)
}
