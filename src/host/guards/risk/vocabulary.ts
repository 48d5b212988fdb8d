/** What a control can do that cannot be taken back. */
export type Harm = 'pay' | 'delete' | 'send' | 'publish'

/** In the order in which they are tried: "cancel order" is a deletion and "send money" a payment. */
export const HARMS = ['delete', 'pay', 'publish', 'send'] as const

/** `confirmation` is the box in which a name has to be typed before something is destroyed. */
export type FieldKind =
  | 'card'
  | 'paymentPassword'
  | 'amount'
  | 'payee'
  | 'recipients'
  | 'message'
  | 'note'
  | 'confirmation'
  | 'search'
  | 'filter'

/** The words of one language. Patterns apply to text that went through `normalise`. */
export interface Vocabulary {
  /** The commands in a label, each without its "yes", "permanently" or "now". None if it only mentions something. */
  commands(label: string): string[]
  /** Commands that do the harm wherever they stand. */
  does: Record<Harm, RegExp>
  /** Commands that cost money if a price is shown beside them. */
  costs: RegExp
  /** Commands that open an editor, unless one is already filled in beside them: "Reply", "Share". */
  posts: RegExp
  /** Commands that mean the harm even on a link, which would otherwise just lead to a page. */
  blunt: RegExp
  /** The harm named anywhere in a sentence. */
  mentions: Record<Harm, RegExp>
  /** "OK", "Continue": the meaning is in the surroundings. */
  agrees: RegExp
  /** "Confirm" and then anything but a harmless thing: sites keep this wording for a last step. */
  confirms: RegExp
  declines: RegExp
  /** Buttons that keep a form's content to the person: "Save", "Preview". */
  keeps: RegExp
  /** A sentence that asks, or says what is about to happen. */
  asks: RegExp
  /** A warning that what is handed in cannot be changed afterwards. */
  final: RegExp
  irreversible: RegExp
  /** A heading over the last step of a payment. */
  reviewsPayment: RegExp
  /** A heading over a form that goes to other people. */
  reachesPeople: RegExp
  /** A heading over a conversation. */
  chats: RegExp
  /** A switch that publishes or commits to paying. */
  switches: Partial<Record<Harm, RegExp>>
  fields: Record<FieldKind, RegExp>
}

/** Joins alternatives that are too many for one line. */
export function anyOf(before: string, alternatives: RegExp[], after = ''): RegExp {
  return new RegExp(`${before}(?:${alternatives.map(({ source }) => source).join('|')})${after}`)
}

/** English alternatives that open a label and end with a whole word. */
export function command(alternatives: RegExp[]): RegExp {
  return anyOf('^', alternatives, String.raw`\b`)
}
