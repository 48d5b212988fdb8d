/** Which part of the page a walk covers: where it starts, when it stops and, in a view, what is off screen. */
import { sampledOnScreen } from './layers.ts'
import type { LineWriter } from './line-writer.ts'
import { lineage, parentOf } from './tree.ts'

export interface Band {
  top: number
  bottom: number
}

export interface RangeOptions {
  start?: { node: Node; inclusive: boolean }
  view?: boolean
  /** In a view, these are walked wherever they are. */
  touched?: Iterable<Element>
  maxChars?: number
  maxElements?: number
}

export class WalkRange {
  readonly band: Band | undefined
  cut = false
  above = false
  firstBelow: Element | undefined
  readonly #options: RangeOptions
  /** The ancestors of the start, until it is reached. */
  #path: Set<Node> | undefined
  readonly #onScreen: Set<Element>
  readonly #touched: Set<Element>
  #elements = 0

  constructor(options: RangeOptions) {
    this.#options = options
    this.#path = options.start && new Set(lineage(parentOf(options.start.node)))
    this.band = options.view ? { top: 0, bottom: innerHeight } : undefined
    this.#touched = new Set(options.touched)
    this.#onScreen = options.view ? sampledOnScreen() : new Set()
    for (const element of this.#touched) for (const ancestor of lineage(element)) this.#onScreen.add(ancestor)
  }

  get seeking(): boolean {
    return this.#path !== undefined
  }

  admits(node: Node, writer: LineWriter): boolean {
    const { start, maxChars = Infinity, maxElements = Infinity } = this.#options
    if (this.#path && start) {
      if (node !== start.node) return this.#path.has(node)
      this.#path = undefined
      return start.inclusive
    }
    this.cut ||= this.#elements > maxElements || (writer.chars > maxChars && !writer.holding)
    return !this.cut
  }

  /** `false` for an element outside the band, `undefined` for one whose children are all walked. */
  bandFor(element: Element, band: Band | undefined): Band | undefined | false {
    this.#elements++
    if (!band || this.#touched.has(element)) return undefined
    const { top, bottom, height } = element.getBoundingClientRect()
    if (height === 0 || this.#onScreen.has(element)) return band
    if (top >= band.bottom) {
      this.firstBelow ??= element
      return false
    }
    // Content may overflow a box that is only as tall as the screen.
    if (bottom > band.top || (height >= innerHeight / 2 && top + element.scrollHeight > band.top)) return band
    this.above = true
    return false
  }

  narrow(band: Band, pane: Element): Band {
    const { top, bottom } = pane.getBoundingClientRect()
    return { top: Math.max(band.top, top), bottom: Math.min(band.bottom, bottom) }
  }
}
