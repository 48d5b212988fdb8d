import { once } from 'node:events'
import { Worker } from 'node:worker_threads'
import { unlessAborted, withDeadline } from '../../cdp/deadline.ts'
import { BrowserError, messageOf } from '../../cdp/errors.ts'

export const MAX_PDF_BYTES = 50e6
const PARSE_MS = 20_000

/** Runs in a worker, so that a huge or broken file neither blocks DSH nor leaves its memory behind. */
const READER = `
const { parentPort, workerData } = require('node:worker_threads')
import(workerData.library).then(async ({ PDFiumLibrary }) => {
  const document = await (await PDFiumLibrary.init()).loadDocument(workerData.bytes)
  parentPort.postMessage(Array.from(document.pages(), (page) => page.getText()))
})`

/** The text of each page. */
export async function pdfPages(bytes: Uint8Array, signal: AbortSignal): Promise<string[]> {
  const workerData = { library: import.meta.resolve('@hyzyla/pdfium'), bytes }
  const worker = new Worker(READER, { eval: true, execArgv: [], workerData })
  const read = once(worker, 'message').catch((cause) => {
    const seen = `the PDF cannot be opened (${messageOf(cause)})`
    throw new BrowserError('file-error', seen, 'Ask the person to look at it.', { cause })
  })
  const late = (): Error => new BrowserError('too-large', 'the PDF takes too long to read', 'Use a smaller file.')
  try {
    const [pages] = await unlessAborted(withDeadline(read, PARSE_MS, late), signal)
    return pages
  } finally {
    await worker.terminate()
  }
}

export function pdfMarkdown(pages: string[]): string {
  const texts = pages.map((page) =>
    page
      .replace(/\r\n?/g, '\n')
      // Fonts map some Chinese characters to look-alike radicals, which no search would then find.
      .replace(/[\u2E80-\u2FDF\uFB00-\uFB06]/g, (glyph) => glyph.normalize('NFKC'))
      .replace(/(?![\n\t])[\p{Cc}\p{Cf}\p{Noncharacter_Code_Point}]/gu, '')
      .trim(),
  )
  if (texts.length === 1 || !texts.some(Boolean)) return texts.join('')
  return texts.map((text, index) => `## Page ${index + 1}\n\n${text || '(no text)'}`).join('\n\n')
}

export function pdfTooLarge(): BrowserError {
  const seen = `the PDF is larger than the limit of ${MAX_PDF_BYTES / 1e6} MB`
  return new BrowserError('too-large', seen, 'Ask the person for the part that matters.')
}
