export type ErrorCode =
  | 'browser-not-running'
  | 'chrome-not-installed'
  | 'chrome-version-unsupported'
  | 'chrome-ambiguous'
  | 'chrome-launch-failed'
  | 'tab-not-found'
  | 'page-empty'
  | 'page-unresponsive'
  | 'page-crashed'
  | 'page-changed'
  | 'navigation-failed'
  | 'ref-stale'
  | 'target-not-found'
  | 'target-ambiguous'
  | 'target-covered'
  | 'target-disabled'
  | 'target-unsuitable'
  | 'value-mismatch'
  | 'wait-timeout'
  | 'site-refused'
  | 'dialog-pending'
  | 'no-dialog'
  | 'url-blocked'
  | 'bad-address'
  | 'model-is-working'
  | 'needs-approval'
  | 'denied'
  | 'user-in-control'
  | 'bad-arguments'
  | 'too-large'
  | 'file-error'
  | 'script-error'
  | 'model-failed'
  | 'skill-not-found'
  | 'skill-invalid'
  | 'cancelled'
  | 'browser-error'

export interface ErrorDetails {
  pageText?: string
  /** What the Chinese panel says instead, for a failure that a person meets and that its code alone does not explain. */
  chinese?: string
  cause?: unknown
}

/**
 * A failure that a model or a person can act on: `code: what was seen. What to do next.`
 * The message holds only our own words. Whatever a page supplied goes in `pageText`, which is marked untrusted.
 */
export class BrowserError extends Error {
  readonly code: ErrorCode
  readonly seen: string
  readonly next: string
  readonly pageText: string | undefined
  readonly chinese: string | undefined

  constructor(code: ErrorCode, seen: string, next: string, options: ErrorDetails = {}) {
    super(`${code}: ${seen}. ${next}`, { cause: options.cause })
    this.code = code
    this.seen = seen
    this.next = next
    this.pageText = options.pageText
    this.chinese = options.chinese
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** The `catch` for best-effort work whose target may be gone already: a closed tab, a stopped browser. */
export function ignoreGone(): undefined {
  return undefined
}
