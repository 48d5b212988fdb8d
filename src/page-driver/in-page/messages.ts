/** What the agent in a frame tells the driver. An `id` is the agent's own number for a node; the driver makes refs. */
import type { Box, Point } from '../types.ts'

/** Stands in a line's text for the ref of its next id. Control characters never survive in a page's own text. */
export const REF_MARK = '\u0001'

export interface Line {
  text: string
  ids: number[]
  /** The node at which a walk must start to produce this line, and how many lines that node gives before it. */
  at: number
  part?: number
  indent?: number
  heading?: true
  /** It lies in an open dialog or a pop-up above one. */
  modal?: true
  /** The id of a frame element, whose content belongs after this line. */
  frame?: number
}

export interface WalkRequest {
  /** Only this element. */
  root?: number
  /** Start at this node, or just after it. */
  from?: number
  after?: number
  /** Only what is on screen, with whatever the current action changed elsewhere if `touched`. */
  view?: boolean
  touched?: boolean
  maxChars?: number
  /** Give up, and walk the view instead, on a page that has more elements or more text than this. */
  orView?: { elements: number; chars: number }
  /** Walk the view at once if the markup is still at this revision. */
  viewAt?: number
  /** Chrome was asked about listeners a moment ago. */
  listenersKnown?: boolean
}

export interface WalkResult {
  lines: Line[]
  /** Only the view was walked. */
  view: boolean
  /** Of the markup that was walked. */
  revision: number
  /** Stopped at `maxChars`. */
  cut: boolean
  /** In a view: whether anything was passed over above it, and the first node passed over below it. */
  above: boolean
  below?: number
  /** Some elements have not yet been examined for a closed shadow root. */
  unprobed: boolean
}

export interface PageState {
  title: string
  url: string
  status: number
  contentType: string
  loading: boolean
  signIn: boolean
  captcha: boolean
}

export interface Match {
  id: number
  line: Line
  /** Its row or section, to tell it from its namesakes. */
  context: string
  /** It lies in a dialog that blocks the page behind it. */
  modal: boolean
}

export interface Matches {
  exact: Match[]
  /** Controls with a similar name, for the error message. */
  near: Match[]
  /** As in a walk's result. */
  unprobed?: boolean
}

/** `now` shows what the element has become. */
export type Resolution = { id: number } | { stale: 'gone' | 'changed'; was: string; now?: Match }

export type Aim =
  | { point: Point; box: Box; scrolled: boolean }
  | { problem: 'disabled' | 'hidden' }
  | { problem: 'covered'; cover: Line[]; passing: boolean }

/** Where a frame's viewport lies in its parent's. */
export interface FramePlace extends Point {
  scale: number
}

export type FieldKind =
  'text' | 'editor' | 'split' | 'select' | 'toggle' | 'value' | 'slider' | 'picker' | 'file' | 'none'

export interface ScrollReport {
  moved: boolean
  /** The pane that scrolled; absent for the page itself. */
  pane?: number
  position: number
  length: number
}

export interface SettleRequest {
  token: string
  boundMs: number
  /** The document came into being during the action. */
  fresh: boolean
  /** Something arrived whose effects cannot be traced to the action, so all new work counts. */
  wide: boolean
  /** The input only set a field, which by itself moves nothing. */
  typed?: boolean
}

export interface SettleReport {
  /** What was still going on at the bound. */
  busy?: string
  /** Requests that the page's tracker has judged, as caused or not. */
  judged: string[]
  /** Text that came and went before the page settled. */
  flashes: string[]
  scrolled: boolean
  /** A fresh document that has next to no content, or says that it is loading. */
  unfinished: boolean
}

/** What the tracker in the page's own world answers. */
export interface TrackerReport {
  requests: string[]
  /** For each pending timer, its full delay in milliseconds. */
  timers: number[]
  /** Frames, messages and socket replies still awaited. */
  hops: number
  /** Work that keeps rescheduling itself. */
  loops: number
  judged: string[]
}
