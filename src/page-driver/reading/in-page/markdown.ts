import { elementOf } from '../../in-page/registry.ts'
import { headingLevel } from '../../in-page/roles.ts'
import { hasUnprobedHosts } from '../../in-page/tree.ts'
import { FRAME_MARK, type FrameMarkdown, type MarkdownRequest } from '../messages.ts'
import { Converter, type ConverterOptions } from './converter.ts'
import { CUT, finished, PARAGRAPH } from './layout.ts'
import { declaredContent } from './main-content.ts'

/** With less text than this, what looked like the main content may not be, and a wider reading costs little. */
const SHORTEST_CONTENT = 80

function read(roots: Element[], options: ConverterOptions): FrameMarkdown {
  const converter = new Converter(options)
  const whole = roots.map((root) => converter.convert(root)).join(PARAGRAPH)
  const markdown = finished(options.section ? (whole.split(CUT)[1] ?? '') : whole)
  return { markdown, mainOnly: converter.skippedFurniture, unprobed: hasUnprobedHosts() }
}

function isEnough({ markdown }: FrameMarkdown): boolean {
  return markdown.length >= SHORTEST_CONTENT || markdown.includes(FRAME_MARK)
}

/** This frame's main content as Markdown, or that of one element. */
export function markdown({ root, origin }: MarkdownRequest): FrameMarkdown {
  const page = document.documentElement ? [document.documentElement] : []
  const declared = declaredContent()
  if (root !== undefined) {
    const element = elementOf(root)
    if (headingLevel(element) === 0) return read([element], { origin })
    const around = declared.find((part) => part.contains(element))
    return read(around ? [around] : page, { origin, section: element })
  }
  const main = { ...read(declared, { origin, skipsFurniture: true }), mainOnly: true }
  if (isEnough(main)) return main
  const body = read(page, { origin, skipsFurniture: true })
  return body.markdown || !body.mainOnly ? body : read(page, { origin })
}
