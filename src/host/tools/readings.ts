/** Whole texts, for `get_text` and `extract`. They are masked before anything cuts them, or half a secret would show. */
import { readFile, stat } from 'node:fs/promises'
import { basename } from 'node:path'
import { BrowserError, ignoreGone } from '../../cdp/errors.ts'
import type { Frame } from '../../page-driver/frame.ts'
import { MAX_PDF_BYTES, pdfMarkdown, pdfPages, pdfTooLarge } from '../../page-driver/reading/pdf-text.ts'
import { readText } from '../../page-driver/reading/read.ts'
import { retryIfReplaced } from '../../page-driver/seeing/sight.ts'
import { headingOf, notesOn } from '../../page-driver/seeing/snapshot.ts'
import { Downloads } from '../files/downloads.ts'
import { Secrets } from '../guards/secrets.ts'
import { StepFailure } from '../pipeline/output.ts'
import type { PageCall } from '../pipeline/tool.ts'

export interface Text {
  markdown: string
  /** Both come from the page. */
  title: string
  heading: string
  /** Our own remarks: an HTTP error, a sign-in wall. */
  notes: string[]
  pdfs: Uint8Array[]
}

export async function readPage({ caller, driver, element, signal }: PageCall, fullLinks: boolean): Promise<Text> {
  const read = await retryIfReplaced(() => readText(driver, { root: element, fullLinks, signal }))
  const { state } = read
  return {
    markdown: caller.workspace.part(Secrets).mask(read.markdown),
    title: state.title || basename(URL.parse(state.url)?.pathname ?? ''),
    heading: headingOf(state),
    notes: [...notesOn({ ...state, contentType: '' }), ...(read.mainOnly ? ['Main content only.'] : [])],
    pdfs: read.pdfs,
  }
}

export async function readDownload({ caller: { workspace, sessionId }, signal }: PageCall): Promise<Text> {
  const path = workspace.part(Downloads).lastPdfOf(sessionId)
  const file = path && (await stat(path).catch(ignoreGone))
  if (!file) throw new BrowserError('file-error', 'there is no downloaded PDF', 'Download it first.')
  if (file.size > MAX_PDF_BYTES) throw pdfTooLarge()
  const markdown = workspace.part(Secrets).mask(pdfMarkdown(await pdfPages(await readFile(path), signal)))
  return { markdown, title: basename(path), heading: basename(path), notes: [], pdfs: [] }
}

export function assertNotEmpty({ markdown, heading, notes, pdfs }: Text): void {
  if (markdown) return
  const error =
    pdfs.length > 0
      ? new BrowserError('page-empty', 'the PDF holds no text, only pictures', 'Use save to keep the file.')
      : new BrowserError('page-empty', 'there is no text to read', 'Try wait, snapshot or logs.')
  throw new StepFailure(error, [...notes, { page: heading }])
}

/** What each conversation last read of a document, so that its later pages fit together even if the page changes. */
export class Readings {
  readonly #byDocument = new WeakMap<Frame, Map<string, { ref?: string; url: string; text: Text }>>()

  async get({ caller, driver, element }: PageCall, read: () => Promise<Text>, continues: boolean): Promise<Text> {
    const top = await driver.top()
    const readings = this.#byDocument.getOrInsertComputed(top, () => new Map())
    const [ref, url] = [element?.facts.ref, driver.tab.url]
    const earlier = readings.get(caller.sessionId)
    if (continues && earlier?.url === url && (ref === undefined || ref === earlier.ref)) return earlier.text
    const text = await read()
    readings.set(caller.sessionId, { ref, url, text: { ...text, pdfs: [] } })
    return text
  }
}
