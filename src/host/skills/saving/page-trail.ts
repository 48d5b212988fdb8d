import { ANY, addressOf, type PageAddress } from '../file/page-pattern.ts'
import { isCommonplace, type Templates } from './templates.ts'

const RECORD_ID = /^\d+(\.\w+)?$|(\d.*){3}|^(?=.*\d)[\w-]{12,}$/
/** Short enough to be a stage of a task, such as `2` or `confirm`, and not an id or a time. */
const STAGE = /^[\p{L}_-]{0,16}\d{0,2}$/u

function slugOf(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '')
}

/** Leaves Chinese readable, and encodes only what would change the address's structure. */
function encodePart(part: string): string {
  return part.replace(/[\s%/?#&=+*;\\]/g, (character) => (character === '*' ? '%2A' : encodeURIComponent(character)))
}

/**
 * Follows the pages of a recording, and gives for each a pattern that holds on another day: loose about record ids
 * and queries, yet tight enough to tell the page from the one before it.
 */
export class PageTrail {
  readonly #templates: Templates
  readonly #mask: (text: string) => string
  /** Texts that change with the parameters, as an address would spell them. */
  readonly #slugs = new Set<string>()
  #last: { address: PageAddress; url: string; pattern: string } | undefined
  #paramChose = false

  constructor(templates: Templates, mask: (text: string) => string) {
    this.#mask = mask
    this.#templates = templates
    this.#addSlugs(templates.values)
  }

  /** A step went to an address of its own, so the next page need not differ from the last. */
  jump(): void {
    this.#last = undefined
  }

  /** A parameter chose the control, so where it leads changes with the value. */
  choose(rowTexts: string[]): void {
    this.#paramChose = true
    this.#addSlugs(rowTexts)
  }

  patternOf(url: string): string {
    if (this.#last?.url !== url) {
      const address = addressOf(url)
      this.#last = { address, url, pattern: this.#patternOf(address, this.#last?.address) }
    }
    this.#paramChose = false
    return this.#last.pattern
  }

  #patternOf(address: PageAddress, before: PageAddress | undefined): string {
    const loosely = ({ origin, segments }: PageAddress): string =>
      [origin, ...segments.map((segment) => this.#segment(segment))].join('/')
    const twin = before && loosely(before) === loosely(address) ? before : undefined
    const path = address.segments.map((segment, index) =>
      twin && twin.segments[index] !== segment ? this.#changed(segment) : this.#segment(segment),
    )
    const query = [...address.query]
      .filter(([key, value]) => twin && twin.query.get(key) !== value)
      .map(([key, value]) => `${encodePart(key)}=${twin?.query.has(key) ? this.#changed(value) : ANY}`)
    return [address.origin, ...path].join('/') + (query.length > 0 ? `?${query.join('&')}` : '')
  }

  #segment(segment: string): string {
    if (segment === '#') return segment
    if (this.#mask(segment) !== segment) return ANY
    if (this.#templates.paramOf(segment) && !isCommonplace(segment)) return this.#templates.text(segment)
    const slug = slugOf(segment.replace(/\.\w+$/, ''))
    const varies = RECORD_ID.test(segment) || this.#slugs.has(slug) || this.#templates.mentions(segment)
    return varies ? ANY : this.#templates.text(segment, encodePart)
  }

  /** A part in which this page differs from an otherwise equal one before it. */
  #changed(part: string): string {
    if (this.#templates.mentions(part) || this.#paramChose || !STAGE.test(this.#mask(part))) return ANY
    return encodePart(part)
  }

  #addSlugs(texts: string[]): void {
    for (const slug of texts.map(slugOf)) if (slug !== '') this.#slugs.add(slug)
  }
}
