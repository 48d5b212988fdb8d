/** What DSH's page may send over the stream. The host refuses anything that does not fit these schemas. */
import * as v from 'valibot'
import { MAX_CHOSEN_FILES } from './routes.ts'
import { MAX_CREDENTIAL_LENGTH, MAX_TEXT_LENGTH } from './stream.ts'

const id = v.pipe(v.string(), v.maxLength(64))
const text = v.pipe(v.string(), v.maxLength(MAX_TEXT_LENGTH))
const credential = v.pipe(v.string(), v.maxLength(MAX_CREDENTIAL_LENGTH))
const between = (min: number, max: number) => v.pipe(v.number(), v.minValue(min), v.maxValue(max))
const whole = (min: number, max: number) => v.pipe(between(min, max), v.integer())
const distance = between(-100_000, 100_000)
/** CSS pixels in the tab's viewport. */
const point = { x: distance, y: distance }
/** As in CDP: Alt 1, Ctrl 2, Meta 4, Shift 8. */
const modifiers = whole(0, 15)

const message = <Type extends string, Entries extends v.ObjectEntries>(type: Type, entries: Entries) =>
  v.strictObject({ type: v.literal(type), ...entries })

/** Each names the tab that the person was looking at, so that input never lands in one that has taken its place. */
const input = [
  message('mouse', {
    tab: id,
    action: v.picklist(['move', 'down', 'up']),
    ...point,
    button: v.picklist(['none', 'left', 'middle', 'right']),
    buttons: whole(0, 31),
    count: whole(0, 3),
    modifiers,
  }),
  message('wheel', { tab: id, ...point, deltaX: distance, deltaY: distance, modifiers }),
  message('key', {
    tab: id,
    action: v.picklist(['down', 'up']),
    key: id,
    code: id,
    keyCode: whole(0, 255),
    modifiers,
  }),
  /** Text that an input method is still composing; empty when it gives up. */
  message('compose', { tab: id, text }),
  message('text', { tab: id, text }),
  message('paste', { tab: id, text }),
  message('copy', { tab: id, cut: v.boolean() }),
  /** Answers a picker: an option's index for a list, else the field's new value. */
  message('choose', { tab: id, value: text }),
  message('choose-files', { tab: id, files: v.pipe(v.array(id), v.maxLength(MAX_CHOSEN_FILES)) }),
  message('dialog', { tab: id, accept: v.boolean(), text: v.optional(text) }),
  message('navigate', { tab: id, url: text }),
  message('history', { tab: id, action: v.picklist(['back', 'forward', 'reload', 'stop']) }),
] as const

export const ViewerMessageSchema = v.variant('type', [
  ...input,
  /** The picture is in sight, in a pane of this many device pixels. */
  message('watch', { width: whole(1, 16_384), height: whole(1, 16_384), mac: v.boolean() }),
  message('unwatch', {}),
  /** One frame has been drawn. */
  message('ack', {}),
  message('show', { tab: id }),
  message('new-tab', {}),
  message('close-tab', { tab: id }),
  message('bring-to-front', { tab: id }),
  message('dismiss-picker', {}),
  /** Answers a challenge. It is no `PersonInput`, so that a recording never sees it. */
  message('sign-in', { tab: id, origin: text, username: credential, password: credential }),
  message('take-over', {}),
  message('hand-back', {}),
  message('answer', { question: id, option: v.optional(id) }),
  /** Outlines the element at a point or, with `pick`, names it for the composer. */
  message('point', { tab: id, ...point, pick: v.boolean() }),
])

export type ViewerMessage = v.InferOutput<typeof ViewerMessageSchema>
export type PersonInput = v.InferOutput<(typeof input)[number]>
export type InputOf<Type extends PersonInput['type']> = Extract<PersonInput, { type: Type }>
