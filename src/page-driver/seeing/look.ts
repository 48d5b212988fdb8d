/** Reads a page as one list of lines, with the content of each frame in its place. */
import { orGiveUp } from '../../cdp/deadline.ts'
import { BrowserError } from '../../cdp/errors.ts'
import { DocumentGone, type Frame } from '../frame.ts'
import type { WalkRequest } from '../in-page/messages.ts'
import type { Place, SeenLine } from '../refs.ts'
import { walkFrame } from './discovery.ts'

const FRAME_MS = 4000
export const FRAME_PARSE_MS = 1000
const MAX_DEPTH = 8

export interface Look {
  top: Frame
  lines: SeenLine[]
  /** Some document was read only where it is on screen. */
  view: boolean
  /** Of the top document's markup. */
  revision: number
  cut: boolean
  above: boolean
  below?: Place
}

export async function look(frame: Frame, request: WalkRequest, depth = 0): Promise<Look> {
  const result = await walkFrame(frame, request)
  if (!result) throw new BrowserError('page-changed', 'the page has changed at that place', 'Take a new snapshot.')
  const { view, touched, maxChars, orView } = request
  const own = result.lines.map((line): SeenLine => Object.assign(line, { owner: frame }))
  const framed = own.filter((line) => line.frame !== undefined)
  const inner = await Promise.all(
    framed.map((line) => lookInside(line, { view, touched, maxChars, orView }, depth + 1)),
  )
  const looks = inner.filter((each) => each !== undefined)
  return {
    top: frame,
    lines: framed.length === 0 ? own : own.flatMap((line) => [line, ...nested(line, inner[framed.indexOf(line)])]),
    view: result.view || looks.some((each) => each.view),
    revision: result.revision,
    cut: result.cut || looks.some((each) => each.cut),
    above: result.above || looks.some((each) => each.above),
    below: looks.find((each) => each.below)?.below ?? (result.below ? { frame, id: result.below } : undefined),
  }
}

function nested({ indent = 0, modal }: SeenLine, inner: Look | undefined): SeenLine[] {
  return (
    inner?.lines.map((line) => ({ ...line, indent: indent + 1 + (line.indent ?? 0), modal: line.modal ?? modal })) ?? []
  )
}

/** A frame that cannot be read is named as such on its own line, and never fails the page. */
async function lookInside(line: SeenLine, request: WalkRequest, depth: number): Promise<Look | undefined> {
  const read = async (): Promise<Look | string> => {
    const frame = await line.owner.child(line.frame as number)
    if (frame.url.startsWith('chrome-error:')) return 'failed to load'
    if (!frame.readable) return 'blocked by the URL rules'
    const [inner, state] = await Promise.all([look(frame, request, depth), frame.call('pageState')])
    if (state.contentType === 'application/pdf') return 'a PDF: read it with get_text and this ref'
    if (inner.lines.length === 0 && !inner.view && frame.url === 'about:blank')
      return 'empty, or loads when scrolled to'
    if (!state.loading) return inner
    await frame.call('parsed', FRAME_PARSE_MS)
    return look(frame, request, depth)
  }
  const attempt = (): ReturnType<typeof read> =>
    read().catch((error) => (error instanceof DocumentGone ? read() : Promise.reject(error)))
  const inner = depth > MAX_DEPTH ? 'nested too deep' : await orGiveUp(attempt(), FRAME_MS).catch(() => undefined)
  if (typeof inner === 'object') return inner
  line.text += ` (${inner ?? 'not readable: it does not answer'})`
  return undefined
}

/** Reads on from a place, and out through the frames around it, until there is enough or `root` ends. */
export async function lookFrom(start: Place, maxChars: number, root?: Place): Promise<Look> {
  const rootIn = (frame: Frame): number | undefined => (root?.frame === frame ? root.id : undefined)
  const result = await look(start.frame, { from: start.id, root: rootIn(start.frame), maxChars })
  let { frame } = start
  while (!result.cut && frame.parent && frame !== root?.frame) {
    const { frame: outer, id } = frame.parent
    if (rootIn(outer) === id) break
    const rest = await look(outer, { after: id, root: rootIn(outer), maxChars })
    result.lines.push(...rest.lines)
    result.cut = rest.cut
    frame = outer
  }
  return result
}
