/** Gets at a PDF that Chrome's viewer shows. */
import { setTimeout as pause } from 'node:timers/promises'
import { orGiveUp, withDeadline } from '../../cdp/deadline.ts'
import { BrowserError, ignoreGone } from '../../cdp/errors.ts'
import type { Tab } from '../../cdp/tab.ts'
import type { Frame } from '../frame.ts'
import { MAX_PDF_BYTES, pdfMarkdown, pdfPages, pdfTooLarge } from './pdf-text.ts'

const FETCH_MS = 30_000
const VIEWER_MS = 3000
/** The viewer has no public way to give its text to anyone but a page that embeds it. */
const VIEWER_TEXT = `(async () => {
  const viewer = document.querySelector('pdf-viewer')
  await viewer.loaded
  viewer.pluginController_.selectAll()
  return (await viewer.pluginController_.getSelectedText()).selectedText
})()`

export interface Pdf {
  markdown: string
  /** Absent if only the viewer has the file. */
  bytes?: Uint8Array
}

export async function readPdf(tab: Tab, frame: Frame, signal: AbortSignal): Promise<Pdf> {
  const late = (): Error => new BrowserError('page-unresponsive', 'the PDF did not arrive', 'Try again.')
  const fetched = await withDeadline(frame.callUnbounded('ownPdf', MAX_PDF_BYTES), FETCH_MS, late)
  if (fetched === 'too-large') throw pdfTooLarge()
  if (fetched) {
    const bytes = Buffer.from(fetched.base64, 'base64')
    return { bytes, markdown: pdfMarkdown(await pdfPages(bytes, signal)) }
  }
  // The answer to a form, a one-time link or a revoked blob cannot be fetched again.
  for (const deadline = performance.now() + VIEWER_MS; performance.now() < deadline && !signal.aborted;) {
    const text = await viewerText(tab, frame).catch(ignoreGone)
    if (text) return { markdown: pdfMarkdown([text]) }
    await pause(100)
  }
  const seen = "the PDF cannot be fetched again, and Chrome's viewer gave no text"
  throw new BrowserError('file-error', seen, 'Ask the person to save it from the viewer.')
}

async function viewerText({ chrome }: Tab, frame: Frame): Promise<string | undefined> {
  const { targetInfos } = await chrome.send('Target.getTargets', { filter: [{ type: 'iframe' }] })
  const viewer = targetInfos.find(({ url, parentFrameId }) => parentFrameId === frame.id && !url.startsWith('http'))
  if (!viewer) return undefined
  const { sessionId } = await chrome.send('Target.attachToTarget', { targetId: viewer.targetId, flatten: true })
  try {
    const request = { expression: VIEWER_TEXT, awaitPromise: true }
    const reply = await orGiveUp(chrome.connection.session(sessionId).send('Runtime.evaluate', request), VIEWER_MS)
    return reply?.result.value
  } finally {
    await chrome.send('Target.detachFromTarget', { sessionId })
  }
}
