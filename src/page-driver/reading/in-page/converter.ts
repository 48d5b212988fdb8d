/** One pass over the rendered tree that writes Markdown. HTML converters see neither styles, shadow roots nor grids. */
import { anchorId } from '../../in-page/registry.ts'
import { headingLevel, isCell, isRow } from '../../in-page/roles.ts'
import { squeeze } from '../../in-page/text.ts'
import { forEachChild, isElement, isFrame, noteLikelyHost, tagOf } from '../../in-page/tree.ts'
import { hidesItself, isInline, NEVER_SHOWN, showsText } from '../../in-page/visibility.ts'
import { FRAME_MARK } from '../messages.ts'
import { field, link, marked, picture } from './inline.ts'
import { asText, CUT, hasBreak, kept, LINE, oneLine, PARAGRAPH, prefixed, tidy, withoutMarks } from './layout.ts'
import { isFurniture } from './main-content.ts'
import { Table } from './table.ts'

const PARAGRAPHS = new Set(['p', 'dl', 'figure', 'hr'])
const GRID_ROLES = new Set(['table', 'grid', 'treegrid'])
/** What these hold is a fallback, a pronunciation or part of a drawing. */
const UNREAD = new Set(['video', 'audio', 'canvas', 'object', 'rt', 'title', 'desc', 'defs'])
const SMALLEST_FRAME = 10

export interface ConverterOptions {
  origin?: string
  skipsFurniture?: boolean
  /** Marks the section that this heading starts. */
  section?: Element
}

export class Converter {
  skippedFurniture = false
  readonly #options: ConverterOptions
  /** The table whose rows are being met; none inside a cell. */
  #table: Table | undefined
  #afterHeaderTable = false
  #inCode = false
  #inList = false
  #itemNumber: number | undefined
  #inSection = false

  constructor(options: ConverterOptions) {
    this.#options = options
  }

  convert(element: Element): string {
    if (NEVER_SHOWN.has(element.localName)) return ''
    const style = getComputedStyle(element)
    const { display } = style
    if (display === 'none') return ''
    if (hidesItself(element, style)) return this.#table && isCell(element) ? this.#cell(element, () => '') : ''
    const isBlock = !isInline(display)
    if (isBlock && this.#options.skipsFurniture && isFurniture(element)) {
      this.skippedFurniture = true
      return ''
    }
    if (isBlock || element.localName.includes('-')) noteLikelyHost(element, tagOf(element))
    let content = this.#leaf(element, style) ?? this.#branch(element, style, display)
    if (this.#inCode) return isBlock && !content.endsWith(kept('\n')) ? content + kept('\n') : content
    // An old price that is struck out must not read as the price.
    if (style.textDecorationLine === 'line-through') content = marked(content, '~~')
    if (isBlock) return LINE + content + LINE
    return display === 'inline' || display === 'contents' ? content : ` ${content} `
  }

  #leaf(element: Element, style: CSSStyleDeclaration): string | undefined {
    const tag = element.localName
    if (tag === 'br') return this.#inCode ? kept('\n') : LINE
    if (isFrame(element) || embedsPdf(element)) return this.#frame(element, style)
    if (UNREAD.has(tag)) return ''
    const isPicture = tag === 'img' || (element.role === 'img' && isOnlyContent(element))
    const shown = isPicture ? picture(element) : field(element)
    return shown && (style.visibility === 'visible' ? shown : '')
  }

  #frame(element: Element, style: CSSStyleDeclaration): string {
    const { width, height } = element.getBoundingClientRect()
    if (Math.min(width, height) < SMALLEST_FRAME || style.visibility !== 'visible') return ''
    // The id travels with the mark, since a table or a section may drop or repeat it.
    return `${PARAGRAPH}${FRAME_MARK}${anchorId(element)}${FRAME_MARK}${PARAGRAPH}`
  }

  #branch(element: Element, style: CSSStyleDeclaration, display: string): string {
    const tag = element.localName
    const inner = (): string => this.#children(element, style, display)
    if (this.#inCode) return inner()
    if (this.#table && isCell(element)) return this.#cell(element, inner)
    if (this.#table && isRow(element)) this.#table.startRow(element)
    else if (!this.#table && isDataTable(element)) return this.#wholeTable(element, inner)
    const level = headingLevel(element)
    if (level) return this.#heading(element, level, inner)
    switch (tag) {
      case 'a':
        return element instanceof HTMLAnchorElement ? link(element, inner(), this.#options.origin) : inner()
      case 'pre':
        return this.#codeBlock(inner)
      case 'code':
        return marked(inner().replace(/\\([<(])/g, '$1'), '`')
      case 'sup':
        return marked(inner(), '^', '')
      case 'blockquote':
        return PARAGRAPH + tidy(inner()).replace(/.+/s, (quote) => prefixed(quote, '> ', '> ')) + PARAGRAPH
      case 'ul':
      case 'ol':
        return this.#list(element, inner)
      case 'li':
        return display === 'list-item' || this.#itemNumber !== undefined ? this.#item(element, inner) : inner()
      default:
        return PARAGRAPHS.has(tag) ? PARAGRAPH + inner() + PARAGRAPH : inner()
    }
  }

  #children(element: Element, style: CSSStyleDeclaration, display: string): string {
    if (element.hasAttribute('hidden') && style.contentVisibility === 'hidden') return ''
    const isClosed = element.localName === 'details' && !element.hasAttribute('open')
    const pieces: string[] = []
    let isShown: boolean | undefined
    let afterElement = false
    forEachChild(element, (child) => {
      if (isElement(child)) {
        if (isClosed && child.localName !== 'summary') return
        if (afterElement && !this.#inCode && standsApart(child, pieces.at(-1))) pieces.push(' ')
        pieces.push(this.convert(child))
      } else if (child instanceof Text && !isClosed) {
        const isBlank = !child.data.trim()
        if (!isBlank) isShown ??= showsText(style)
        if (isBlank || isShown) pieces.push(this.#text(child.data, style))
      }
      afterElement = isElement(child)
    })
    return isAcross(style, display) && !this.#inCode ? sideBySide(pieces) : pieces.join('')
  }

  #text(data: string, style: CSSStyleDeclaration): string {
    if (this.#inCode) return kept(withoutMarks(data).replace(/\S+/g, squeeze))
    const keepsLines = data.includes('\n') && style.whiteSpaceCollapse !== 'collapse'
    const text = asText(keepsLines ? data.split('\n').map(squeeze).join(LINE) : squeeze(data))
    if (text.trim() && !this.#table) this.#afterHeaderTable = false
    return text
  }

  #heading(element: Element, level: number, inner: () => string): string {
    const { section } = this.#options
    const isEdge = element === section || (this.#inSection && level <= headingLevel(section as Element))
    if (isEdge) this.#inSection = element === section
    const text = oneLine(inner())
    return PARAGRAPH + (isEdge ? CUT : '') + (text && `${'#'.repeat(level)} ${text}`) + PARAGRAPH
  }

  #codeBlock(inner: () => string): string {
    this.#inCode = true
    const code = inner()
    this.#inCode = false
    if (!oneLine(code)) return ''
    if (!code.slice(0, -1).includes(kept('\n'))) return `\`${code.replace(kept('\n'), '')}\``
    const fence = code.includes('```') ? '````' : '```'
    const lineEnd = code.endsWith(kept('\n')) ? '' : kept('\n')
    return `${PARAGRAPH}${fence}${kept('\n')}${code}${lineEnd}${fence}${PARAGRAPH}`
  }

  #list(element: Element, inner: () => string): string {
    const outer = { inList: this.#inList, number: this.#itemNumber }
    this.#inList = true
    this.#itemNumber = element instanceof HTMLOListElement ? element.start : undefined
    const items = inner()
    this.#inList = outer.inList
    this.#itemNumber = outer.number
    return outer.inList ? items : PARAGRAPH + items + PARAGRAPH
  }

  #item(element: Element, inner: () => string): string {
    if (this.#itemNumber !== undefined && element.hasAttribute('value')) {
      this.#itemNumber = (element as HTMLLIElement).value
    }
    const marker = this.#itemNumber === undefined ? '- ' : `${this.#itemNumber++}. `
    const text = tidy(inner()).replace(/^(\[[ x]\])\n/, '$1 ')
    return text && LINE + prefixed(text, marker, ' '.repeat(marker.length)) + LINE
  }

  #wholeTable(element: Element, inner: () => string): string {
    const followsHeader = this.#afterHeaderTable
    const table = new Table()
    this.#table = table
    const caption = tidy(inner())
    this.#table = undefined
    this.#afterHeaderTable = table.isHeaderOnly
    const total = Number(element.ariaRowCount)
    const rest = total > table.rowCount ? `(${table.rowCount} of ${total} rows are drawn; scroll for more)` : ''
    return caption + table.render(followsHeader && !caption) + rest
  }

  #cell(element: Element, inner: () => string): string {
    const table = this.#table
    this.#table = undefined
    table?.addCell(element, inner())
    this.#table = table
    return ''
  }
}

function embedsPdf(element: Element): boolean {
  if (element.localName !== 'embed' && element.localName !== 'object') return false
  return ['type', 'src', 'data'].some((name) => /pdf|^blob:/i.test(element.getAttribute(name) ?? ''))
}

/** Old pages lay themselves out with tables, which then hold other tables, forms or headings. */
function isDataTable(element: Element): boolean {
  if (GRID_ROLES.has(element.role ?? '')) return true
  if (!(element instanceof HTMLTableElement) || /^(presentation|none)$/.test(element.role ?? '')) return false
  if (element.querySelector('table, iframe, h1, h2')) return false
  return element.querySelector('th') !== null || (element.rows.length > 0 && !element.querySelector('pre, p + p, form'))
}

/** `<span>12</span><span>5</span>` with a margin between them is two numbers. */
function standsApart(element: Element, before: string | undefined): boolean {
  if (!before || !/[\p{L}\p{N}]$/u.test(before) || !element.previousElementSibling) return false
  const left = getComputedStyle(element.previousElementSibling)
  const right = getComputedStyle(element)
  return [left.marginRight, left.paddingRight, right.marginLeft, right.paddingLeft].some((gap) => gap !== '0px')
}

/** An icon beside words adds nothing to them. Alone in a cell or a link, it is the value. */
function isOnlyContent(icon: Element): boolean {
  return icon.closest('td, [role=cell], [role=gridcell], a')?.textContent.trim() === ''
}

function isAcross(style: CSSStyleDeclaration, display: string): boolean {
  return display === 'table-row' || (display.endsWith('flex') && style.flexDirection === 'row')
}

/** Short things that are laid out in a row read as one line. */
function sideBySide(pieces: string[]): string {
  if (pieces.some((piece) => piece.includes(PARAGRAPH))) return pieces.join('')
  const cells = pieces.map(tidy).filter(Boolean)
  if (cells.some(hasBreak)) return pieces.join('')
  return cells.map((cell) => cell.replace(kept('- '), '')).join(cells.length > 2 ? ' | ' : ' ')
}
