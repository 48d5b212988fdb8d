/** Reads a page, or one part of it, as Markdown, with the content of each frame in its place. */

import { BrowserError } from '../../cdp/errors.ts'
import type { PageDriver } from '../driver.ts'
import type { Frame } from '../frame.ts'
import type { PageState } from '../in-page/messages.ts'
import type { Place } from '../refs.ts'
import { discoverClosedRoots } from '../seeing/discovery.ts'
import { FRAME_PARSE_MS } from '../seeing/look.ts'
import { FRAME_MARK, type FrameMarkdown, type MarkdownRequest } from './messages.ts'
import { readPdf } from './pdf.ts'

const MAX_NESTING = 6

export interface Reading {
  markdown: string
  state: PageState
  /** Menus, headers or footers were left out. */
  mainOnly: boolean
  /** The PDF files among what was read. */
  pdfs: Uint8Array[]
}

export interface ReadOptions {
  root?: Place
  /** For a file, where a link has no page to be relative to. */
  fullLinks: boolean
  signal: AbortSignal
}

export async function readText(driver: PageDriver, { root, fullLinks, signal }: ReadOptions): Promise<Reading> {
  const top = await driver.top()
  const state = await top.call('pageState')
  const origin = fullLinks ? undefined : URL.parse(state.url)?.origin
  const pdfs: Uint8Array[] = []
  let mainOnly = false

  async function readFrame(frame: Frame, contentType: string, depth: number, id?: number): Promise<string> {
    if (contentType === 'application/pdf') {
      const { markdown, bytes } = await readPdf(driver.tab, frame, signal)
      if (bytes) pdfs.push(bytes)
      return markdown
    }
    const own = await convert(frame, { root: id, origin })
    mainOnly ||= own.mainOnly
    const pieces = own.markdown.split(FRAME_MARK)
    const filled = pieces.map((piece, index) => (index % 2 ? readChild(frame, Number(piece), depth + 1) : piece))
    return (await Promise.all(filled)).join('').trim()
  }

  /** A frame that cannot be read is named as such, and never fails the page. */
  async function readChild(parent: Frame, id: number, depth: number): Promise<string> {
    if (depth > MAX_NESTING) return '(a frame, nested too deep)'
    try {
      const frame = await parent.child(id)
      if (frame.url.startsWith('chrome-error:')) return '(a frame that failed to load)'
      if (!frame.readable) return '(a frame that the URL rules block)'
      const { contentType, loading } = await frame.call('pageState')
      if (loading) await frame.call('parsed', FRAME_PARSE_MS)
      return await readFrame(frame, contentType, depth)
    } catch (error) {
      if (signal.aborted || !(error instanceof BrowserError)) throw error
      return `(a frame that cannot be read: ${error.seen})`
    }
  }

  const markdown = await (root ? readFrame(root.frame, '', 0, root.id) : readFrame(top, state.contentType, 0))
  return { markdown, state, mainOnly, pdfs }
}

async function convert(frame: Frame, request: MarkdownRequest): Promise<FrameMarkdown> {
  for (let depth = 0; ; depth++) {
    const result = await frame.call('markdown', request)
    if (!result.unprobed || depth === MAX_NESTING || !(await discoverClosedRoots(frame))) return result
  }
}
