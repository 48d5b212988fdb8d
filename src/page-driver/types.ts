/** Plain data that crosses between a page, the driver and the host. */

export interface Point {
  x: number
  y: number
}

/** CSS pixels in the tab's top viewport. */
export interface Box extends Point {
  width: number
  height: number
}

/** Finds a control again on another day: never a ref, a position or a CSS path. */
export interface Locator {
  role: string
  name: string
  /** Texts that surround the control: cells of its row, its section's heading, its dialog's title. All must match. */
  within?: string[]
}

export type Target =
  | { ref: string }
  | { name: string; twice?: boolean }
  | { point: Point }
  | { locator: Locator }
  /** The element that has the keyboard focus, or the body. */
  | { focused: true }

export interface FieldFacts {
  label: string
  /** An input type, `select`, `textarea` or `editor`. */
  type: string
  /** The field's `name` and `autocomplete` attributes. */
  name: string
  autocomplete: string
  /** Empty for a secret field. */
  value: string
  secret: boolean
}

export interface FormFacts {
  /** Empty when the fields are only grouped by layout, with no form element. */
  action: string
  method: string
  /** The name of the button that Enter would press. */
  submit: string
  search: boolean
  fields: FieldFacts[]
}

/** A control and its surroundings. Every string comes from the page. */
export interface ControlFacts {
  ref: string
  role: string
  name: string
  /** The text that a person sees on it, where that is not its name. */
  shown?: string
  /** What else hints at its purpose: its title, id, class words and icon names. */
  hint: string
  tag: string
  /** Set when the control is itself a field. */
  field?: FieldFacts
  href?: string
  /** Whether activating it submits its form. */
  submits: boolean
  /** Text of its table row, list item or card. */
  row: string
  /** The nearest heading or group label. */
  section: string
  /** Text of the enclosing dialog or pop-over. */
  dialog?: string
  /** Its form, or the fields beside it. */
  form?: FormFacts
  /** URL of the frame that holds it. */
  frameUrl: string
  pageTitle: string
}

/** One piece of a result: our own words, or text from a page, which is masked and marked untrusted on the way out. */
export type Part = string | { page: string }

/** What the host decides for a driver. */
export interface DriverPolicy {
  /** Whether the content of a frame at this URL may be shown. */
  mayRead(url: string): boolean
  /** A secret field holds this value. */
  sawSecret(value: string): void
  /** The next number for a ref or cursor. Shared by all tabs, so that none can be mistaken for another's. */
  nextNumber(): number
}
