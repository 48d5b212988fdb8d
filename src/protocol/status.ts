export type BrowserState = 'stopped' | 'starting' | 'running' | 'stopping' | 'failed'

export interface BrowserCandidate {
  /** `Chrome`, `Chromium` or `Edge`. Absent for an executable whose name does not tell. */
  brand?: string
  path: string
  version?: string
}

/** Why the last start failed, or why the next one would. */
export interface BrowserProblem {
  /** `chrome-not-installed`, `chrome-version-unsupported`, `chrome-ambiguous` or `chrome-launch-failed`. */
  code: string
  /** In English: what was seen, then what to do. */
  message: string
  /** The detail in Chinese, where there is one. */
  chinese?: string
  /** The browsers that were found, to choose `chromePath` from. */
  candidates: BrowserCandidate[]
}

export interface BrowserStatus {
  state: BrowserState
  /** The debug port, while running. */
  port: number | null
  /** Null also for a browser that the plugin only attached to. */
  pid: number | null
  /** `http://127.0.0.1:<port>`, while running. */
  endpoint: string | null
  /** It runs, or would start, with no window. */
  headless: boolean
  /** Someone else started it, so stopping only disconnects. */
  attached: boolean
  /** The person closed it, so the model cannot start it. */
  closedByPerson: boolean
  /** A setting that applies at launch changed after the browser started. */
  restartNeeded: boolean
  /** What runs, or would start. */
  executable?: BrowserCandidate
  problem?: BrowserProblem
}
