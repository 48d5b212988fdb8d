/** What the host sends over the stream as JSON. Pictures are binary: see frames.ts. */
import type { Settings } from './settings.ts'
import type { BrowserStatus } from './status.ts'

/** A longer message from a viewer closes its socket. */
export const MAX_MESSAGE_BYTES = 2 ** 20
/** The longest paste. JSON takes at most six bytes a character, so it always fits in a message. */
export const MAX_TEXT_LENGTH = 150_000
/** Some sites take a long token for a password. */
export const MAX_CREDENTIAL_LENGTH = 8192

export const MODIFIER = { alt: 1, ctrl: 2, meta: 4, shift: 8 } as const

/** CSS pixels in the tab's viewport. */
export interface Rect {
  x: number
  y: number
  width: number
  height: number
}

export interface TabInfo {
  id: string
  title: string
  url: string
  /** The front tab of its window. */
  front: boolean
  /** A model works in it. */
  attached: boolean
  crashed: boolean
  dialog?: { type: string; site: string; message: string; defaultPrompt: string }
}

export interface PageInfo {
  loading: boolean
  canGoBack: boolean
  canGoForward: boolean
}

export interface PickerOption {
  label: string
  group: string
  disabled: boolean
}

/** A control whose own pop-up Chrome leaves out of the picture, so the panel draws one. */
export type Picker =
  | { kind: 'list'; box: Rect; options: PickerOption[]; selected: number }
  | { kind: 'value'; box: Rect; inputType: string; value: string; min: string; max: string; step: string }
  | { kind: 'files'; multiple: boolean; accept: string }

/** A site asks for a user name and password by HTTP authentication. */
export interface Challenge {
  origin: string
  state: 'asking' | 'checking' | 'refused'
}

/** The element that a step acts on. While `asking`, the step waits for the person's approval. */
export interface Mark {
  serial: number
  tab: string
  box: Rect
  asking: boolean
}

export interface PanelQuestion {
  id: string
  title: string
  details: [label: string, value: string][]
  options: { id: string; label: string }[]
}

/** All that one conversation's panel shows. */
export interface PanelState {
  status: BrowserStatus
  settings: Settings
  tabs: TabInfo[]
  /** The tab in the focus view. */
  shown: string | null
  /** The tab that this conversation's model works in. */
  modelTab: string | null
  page: PageInfo | null
  /** A step of this conversation is running. */
  busy: boolean
  /** Set while the person has taken over; `reason` is there when they were asked to. */
  takeover: { reason?: string } | null
  mark: Mark | null
  picker: Picker | null
  challenge: Challenge | null
  questions: PanelQuestion[]
}

/** A message of another feature, which the stream only carries. */
export interface FeatureMessage {
  type: `skill${string}`
}

export type HostMessage =
  /** The first holds every key; later ones only those that changed. */
  | { type: 'state'; changes: Partial<PanelState> }
  | { type: 'open-panel' }
  | { type: 'cursor'; cursor: string }
  | { type: 'copied'; text: string }
  /** `name` is there once the person has picked the element, and names it in a mention. */
  | { type: 'pointed'; box: Rect; label: string; name?: string }
  | { type: 'refused'; code: string; message: string }
  | FeatureMessage
