import { type Line, REF_MARK } from './messages.ts'
import { anchorId, type Control, controlIdsOf } from './registry.ts'
import { stateOf } from './states.ts'
import { comparable, quote } from './text.ts'

const MAX_LINE = 1000

/** A control, or an element that only needs an address: a pane, a frame, a heading in the outline. */
export type Referent = Control | Element

interface Draft extends Omit<Line, 'ids' | 'at' | 'frame'> {
  referents: Referent[]
  at: Node
  frame?: Element
  /** A field's name and value, which the text next to it need not repeat. */
  says?: string[]
}

export function controlText({ element, role, name }: Control): string {
  const state = stateOf(element, role, name)
  return `${role}${name ? ` ${quote(name)}` : ''} ${REF_MARK}${state ? ` ${state}` : ''}`
}

/** Gathers what a walk meets into lines. Links stay inside their sentence, and a table row stays on one line. */
export class LineWriter {
  readonly controls: Control[] = []
  chars = 0
  indent = 0
  modal = false
  readonly #drafts: Draft[] = []
  #text = ''
  #referents: Referent[] = []
  #at: Node | undefined
  #endsWithControl = false
  /** While a heading or a row is open, breaks inside it are only spaces. */
  #held: { prefix: string; heading: boolean; cells: number } | undefined

  get holding(): boolean {
    return this.#held !== undefined
  }

  text(text: string, node: Node): void {
    if (text === ' ') {
      this.#space()
      return
    }
    this.#at ??= node
    if (text.startsWith(' ') || (this.#endsWithControl && /^[\p{L}\p{N}]/u.test(text))) this.#space()
    this.#text += text.trimStart()
    this.#endsWithControl = false
  }

  control(control: Control, says?: string[]): void {
    this.controls.push(control)
    const inSentence = control.role === 'link'
    if (!inSentence || this.#endsWithControl) this.break()
    this.#append(controlText(control), control, control.element)
    if (!inSentence && !this.#held) this.#flush(says)
  }

  /** A line of its own that introduces something: a dialog, a pane, a frame. */
  marker(text: string, element: Element, isFrame = false): void {
    this.#flush()
    this.#append(text, text.includes(REF_MARK) ? element : undefined, element)
    this.#flush()
    if (isFrame) (this.#drafts.at(-1) as Draft).frame = element
  }

  break(): void {
    if (this.#held) this.#space()
    else this.#flush()
  }

  hold(element: Element, headingLevel: number): void {
    this.#flush()
    this.#at = element
    this.#held = { prefix: headingLevel ? `${'#'.repeat(headingLevel)} ` : '', heading: headingLevel > 0, cells: 0 }
  }

  /** `skipped` are the texts of the places before it that belong to other cells. */
  cell(skipped: string[]): void {
    if (!this.#held) return
    this.#held.cells++
    this.#space()
    this.#text += `${skipped.map((text) => (text ? `| ${text} ` : '| ')).join('')}| `
    this.#endsWithControl = false
  }

  release(): void {
    this.#flush()
    this.#held = undefined
  }

  finish(mayInherit: boolean): Line[] {
    this.#flush()
    const ids = controlIdsOf(this.controls, mayInherit)
    const idOf = new Map(this.controls.map((control, index) => [control, ids[index] as number]))
    return this.#drafts.map(({ text, part, indent, modal, heading, referents, at, frame }) => ({
      text,
      part,
      indent,
      modal,
      heading,
      ids: referents.map((referent) => (referent instanceof Element ? anchorId(referent) : (idOf.get(referent) ?? 0))),
      at: anchorId(at),
      frame: frame && anchorId(frame),
    }))
  }

  #space(): void {
    if (this.#text && !this.#text.endsWith(' ')) this.#text += ' '
  }

  #append(text: string, referent: Referent | undefined, node: Node): void {
    this.#space()
    this.#at ??= node
    this.#text += text
    if (referent) this.#referents.push(referent)
    this.#endsWithControl = true
  }

  #flush(says?: string[]): void {
    if (this.#text === '') {
      if (!this.#held) this.#at = undefined
      return
    }
    const text = this.#text.trim()
    const referents = this.#referents
    const at = this.#at
    this.#text = ''
    this.#referents = []
    this.#at = undefined
    this.#endsWithControl = false
    if (!at || /^[|\s*:：·•]*$/.test(text) || (referents.length === 0 && this.#repeatsField(text))) return
    if (says) this.#dropRepeatedLabel(says)
    this.#push((this.#held?.prefix ?? '') + text + (this.#held?.cells ? ' |' : ''), referents, at, says)
  }

  #repeatsField(text: string): boolean {
    return this.#drafts.at(-1)?.says?.includes(comparable(text)) ?? false
  }

  #dropRepeatedLabel(says: string[]): void {
    for (let last = this.#drafts.at(-1); last && !last.heading; last = this.#drafts.at(-1)) {
      if (last.referents.length > 0 || last.text.length > 100 || !says.includes(comparable(last.text))) return
      this.#drafts.pop()
    }
  }

  /** A line too long for any budget is split, so that a cursor can stop inside it. */
  #push(text: string, referents: Referent[], at: Node, says: string[] | undefined): void {
    const previous = this.#drafts.at(-1)
    let part = previous?.at === at ? (previous.part ?? 0) + 1 : 0
    for (let start = 0; start < text.length; part++) {
      const end = endOfPiece(text, start)
      const piece = text.slice(start, end)
      const own = end - start === text.length ? referents : referents.splice(0, piece.split(REF_MARK).length - 1)
      this.#drafts.push({
        text: piece.trim(),
        part: part || undefined,
        indent: this.indent || undefined,
        modal: this.modal || undefined,
        heading: this.#held?.heading || undefined,
        referents: own,
        at,
        frame: undefined,
        says,
      })
      // The parts of the first node may be skipped by a cursor, so they do not count against the budget.
      if (at !== this.#drafts[0]?.at) this.chars += piece.length + own.length * 5
      start = end
    }
  }
}

function endOfPiece(text: string, start: number): number {
  const limit = start + MAX_LINE
  if (limit >= text.length) return text.length
  const window = text.slice(start, limit)
  const afterControl = window.lastIndexOf(REF_MARK) + 1
  const cut = afterControl > MAX_LINE / 2 ? afterControl : window.lastIndexOf(' ')
  if (cut > MAX_LINE / 2) return start + cut
  return window.isWellFormed() ? limit : limit - 1
}
