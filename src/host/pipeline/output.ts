/** The one way out for results and failures: secrets are masked, and text from pages is marked as untrusted. */
import { BrowserError } from '../../cdp/errors.ts'
import { Secrets } from '../guards/secrets.ts'
import type { Workspace } from '../workspace/workspace.ts'
import type { Part } from './types.ts'

const TAG = 'untrusted-page'
/** Anything that a reader could take for our tag, with look-alike brackets and invisible characters too. */
const IMITATION = new RegExp(`[<＜‹〈⟨﹤˂](?=[\\s\\p{Cf}/／\\\\]*${[...'untrusted'].join('\\p{Cf}*')})`, 'giu')
/** DSH moves a longer result to a file, where it would lose its marking. */
const MAX_BYTES = 48_000

export function wrapUntrusted(text: string): string {
  return `<${TAG}>\n${text.replace(IMITATION, '&lt;')}\n</${TAG}>`
}

export function renderParts(workspace: Workspace, parts: Part[]): string {
  const secrets = workspace.part(Secrets)
  let room = MAX_BYTES
  const blocks = joinNeighbours(parts).map((part) => {
    const whole = secrets.mask(typeof part === 'string' ? part : part.page)
    const { read, written } = new TextEncoder().encodeInto(whole, new Uint8Array(Math.min(room, whole.length * 3)))
    room = Math.max(room - written, 300)
    const text = typeof part === 'string' ? whole.slice(0, read) : wrapUntrusted(whole.slice(0, read))
    return read < whole.length ? `${text}\n${whole.length - read} more characters were cut.` : text
  })
  // A model's provider refuses half of a surrogate pair, in this request and in every later one.
  return blocks.join('\n').toWellFormed()
}

function joinNeighbours(parts: Part[]): Part[] {
  const joined: Part[] = []
  for (const part of parts) {
    const last = joined.at(-1)
    if (part === '' || (typeof part === 'object' && part.page === '')) continue
    if (typeof last === 'object' && typeof part === 'object')
      joined[joined.length - 1] = { page: `${last.page}\n${part.page}` }
    else joined.push(part)
  }
  return joined
}

/** A failure that comes with what had happened by then. */
export class StepFailure extends BrowserError {
  readonly parts: Part[]

  constructor(error: BrowserError, parts: Part[], seen = error.seen) {
    super(error.code, seen, error.next, { pageText: error.pageText, cause: error })
    this.parts = [...(error instanceof StepFailure ? error.parts : []), ...parts]
  }
}

export function partsOfFailure(error: BrowserError): Part[] {
  return [error.message, { page: error.pageText ?? '' }, ...(error instanceof StepFailure ? error.parts : [])]
}
