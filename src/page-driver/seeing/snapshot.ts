/** What the model is shown of a page, within a budget. Whatever is left out is named, with the way to get it. */

import { BrowserError } from '../../cdp/errors.ts'
import { clip } from '../clip.ts'
import type { PageDriver } from '../driver.ts'
import type { PageState } from '../in-page/messages.ts'
import type { Cursor, Place, SeenLine } from '../refs.ts'
import type { Part } from '../types.ts'
import { Budget } from './budget.ts'
import { findLines } from './find.ts'
import { type Look, look, lookFrom } from './look.ts'

/** Up to here a page is walked whole. Past it, a walk would cost more than it could show. */
export const COMPARED = { elements: 3000, chars: 150_000 }
/** Room for the title, the address and our own words. */
const FRAME_CHARS = 600
const OUTLINE_SHARE = 0.25
const OUTLINE_LINES = 24

export interface Snapshot {
  parts: Part[]
  /** Set for a snapshot of the page as it stands, which later changes are told against. */
  look?: Look
  url?: string
  whole?: boolean
  empty?: boolean
}

export function roomIn(maxChars: number): number {
  return Math.max(maxChars - FRAME_CHARS, maxChars / 2)
}

/** A walk goes somewhat past the budget, so that the cut is always made here. */
function walkChars(maxChars: number): number {
  return Math.round(maxChars * 1.15)
}

/** `tooLong` is an earlier look that did not fit. While the markup is the same, only the view is read again. */
export async function pageSnapshot(driver: PageDriver, maxChars: number, tooLong?: Look): Promise<Snapshot> {
  const top = await driver.top()
  const room = roomIn(maxChars)
  const known = tooLong?.top === top && !tooLong.view && !fits(tooLong, room) ? tooLong : undefined
  const request = { orView: COMPARED, viewAt: known?.revision }
  const [first, state] = await Promise.all([look(top, request), top.call('pageState')])
  const notes = notesOn(state)
  const heading = headingOf(state)
  if (!first.view && fits(first, room)) {
    const empty = first.lines.length === 0 && state.contentType !== 'application/pdf'
    return {
      look: first,
      url: state.url,
      whole: true,
      empty,
      parts: [...notes, { page: [heading, ...driver.render(modalFirst(first.lines))].join('\n') }],
    }
  }
  const [view, outline] = await Promise.all([
    first.view ? first : look(top, { view: true, listenersKnown: true }),
    top.call('outline', OUTLINE_LINES),
  ])
  const headings = new Budget(room * OUTLINE_SHARE).take(outline.lines.map((line) => ({ ...line, owner: top })))
  const { shown, more } = inView(driver, view, room - (headings.length > 0 ? room * OUTLINE_SHARE : 0))
  const omitted = outline.omitted + outline.lines.length - headings.length
  const rest =
    headings.length > 0 ? [`Outline of the rest${omitted ? ` (${omitted} lesser headings left out)` : ''}:`] : []
  const ways = [more, headings.length > 0 ? "a heading's ref reads from there" : '', 'find searches all of it']
  const page = [heading, ...shown, ...rest, ...driver.render(headings)].join('\n')
  return {
    look: first.revision === known?.revision ? known : first,
    url: state.url,
    parts: [...notes, { page }, `Only the part in view is shown. snapshot: ${ways.filter(Boolean).join('; ')}.`],
  }
}

function fits({ lines }: Look, room: number): boolean {
  return new Budget(room).take(lines).length === lines.length
}

/** The lines on screen that fit, and how to get what lies around them. */
export function inView(driver: PageDriver, view: Look, room: number): { shown: string[]; more: string } {
  const lines = modalFirst(view.lines)
  const fitting = new Budget(room).take(lines)
  const next = lines[fitting.length]
  const cursor = next ? cursorAt(next) : view.below && { ...view.below, part: 0 }
  const ways = [
    cursor ? `cursor "${driver.refs.cursorTo(cursor)}" reads on` : '',
    view.above || (next && lines[0]?.modal) ? 'cursor "top" reads from the start' : '',
  ]
  return { shown: driver.render(fitting), more: ways.filter(Boolean).join('; ') }
}

function modalFirst(lines: SeenLine[]): SeenLine[] {
  return lines.some((line) => line.modal)
    ? lines.toSorted((a, b) => Number(b.modal ?? 0) - Number(a.modal ?? 0))
    : lines
}

function cursorAt({ owner, at, part = 0 }: SeenLine, root?: Place): Cursor {
  return { frame: owner, id: at, part, root }
}

export function headingOf({ title, url }: Pick<PageState, 'title' | 'url'>): string {
  const address = clip(url, 200)
  return title ? `${title} — ${address}` : address
}

export function notesOn({ status, contentType, loading, signIn, captcha }: PageState): string[] {
  return [
    status >= 400 ? `The server answered HTTP ${status}.` : '',
    contentType === 'application/pdf' ? 'This is a PDF: read it with get_text.' : '',
    loading ? 'The page is still loading.' : '',
    captcha ? 'The page shows a captcha: use handoff for it.' : '',
    signIn && !captcha ? 'This is a sign-in page: use handoff unless you were given the credentials.' : '',
  ].filter(Boolean)
}

/** One element with all it holds; from a heading, the page from there on. */
export async function elementSnapshot(driver: PageDriver, place: Place, maxChars: number): Promise<Snapshot> {
  if (await place.frame.call('isHeading', place.id))
    return paged(driver, await lookFrom(place, walkChars(maxChars)), maxChars)
  return paged(driver, await look(place.frame, { root: place.id, maxChars: walkChars(maxChars) }), maxChars, place)
}

export async function cursorSnapshot(driver: PageDriver, name: string, maxChars: number): Promise<Snapshot> {
  if (name === 'top') return paged(driver, await look(await driver.top(), { maxChars: walkChars(maxChars) }), maxChars)
  const cursor = driver.refs.cursorOf(name)
  if (!cursor) throw new BrowserError('ref-stale', 'that cursor is not from this page', 'Take a new snapshot.')
  if ('find' in cursor) return { parts: await findLines(driver, cursor, roomIn(maxChars)) }
  const rest = await lookFrom(cursor, walkChars(maxChars), cursor.root)
  const wasShown = ({ owner, at, part = 0 }: SeenLine): boolean =>
    owner === cursor.frame && at === cursor.id && part < cursor.part
  return paged(driver, { ...rest, lines: rest.lines.filter((line) => !wasShown(line)) }, maxChars, cursor.root)
}

function paged(driver: PageDriver, { lines, cut }: Look, maxChars: number, root?: Place): Snapshot {
  const fitting = new Budget(maxChars - 150).take(cut && lines.length > 1 ? lines.slice(0, -1) : lines)
  const next = lines[fitting.length]
  const end = next ? `More: cursor "${driver.refs.cursorTo(cursorAt(next, root))}".` : root ? '' : 'End of the page.'
  return { parts: [lines.length > 0 ? { page: driver.render(fitting).join('\n') } : 'Nothing shows there.', end] }
}
