/** What a control means, so that a node that the page has reused for something else is not taken for the old one. */

import { perRunByKey } from './memo.ts'
import { questionOf, rowOf, sectionOf } from './surroundings.ts'

export interface Identity {
  role: string
  name: string
  /** Where a link leads. */
  href: string
  /** The texts of its row, or the question of its dialog. */
  context: string[]
  /** The page and section that the model last knew it to be in. Empty for a link, which leads the same way from anywhere. */
  place: string
}

/** Prices, percentages, clocks and "5 min ago" change while the row stays the same. */
const MEASURE = /[+-]?\d[\d,]*(\.\d+%?|%|(:\d\d)+|\s?(s|sec|seconds?|m|min|minutes?|h|hours?)\b|\s?(秒|分钟|小时))/g

/** The address without a mere scroll anchor, and the section's title without its count. */
export const placeOf = perRunByKey((element: Element) => {
  const address = /^#[!/]/.test(location.hash) ? location.href : location.href.replace(/#.*/, '')
  return `${sectionOf(element)
    .replace(/[(（]\d+\+?[)）]/g, '')
    .replace(MEASURE, '#')} — ${address}`
})

export function identify(element: Element, role: string, name: string): Identity {
  const address = role === 'link' ? (element.getAttribute('href') ?? '') : ''
  const href = /^(#?$|#!$|javascript:)/i.test(address) ? '' : address
  const context = rowOf(element, role, href !== '')?.texts ?? (href ? [] : questionOf(element, role))
  return { role, name, href, context, place: href ? '' : placeOf(element) }
}

export function meansTheSame(was: Identity, now: Identity): boolean {
  return was.role === now.role && was.href === now.href && sameName(was.name, now.name) && sameContext(was, now)
}

function sameName(was: string, now: string): boolean {
  // A countdown on a button, such as "Resend (59s)".
  return was === now || was.replace(/\d+\s?(s\b|秒)/g, '') === now.replace(/\d+\s?(s\b|秒)/g, '')
}

/** Pieces may come or go (a badge, an error message), but none may be exchanged for another. */
export function sameContext({ context: was }: Identity, { context: now }: Identity): boolean {
  if (was.length === now.length && was.every((text, index) => text === now[index])) return true
  if (was.length === 0 || now.length === 0) return false
  const [shorter, longer] = [steady(was), steady(now)].sort((a, b) => a.length - b.length) as [string[], string[]]
  let matched = 0
  for (const text of longer) if (text === shorter[matched]) matched++
  return matched === shorter.length && shorter.some((text) => /\p{L}/u.test(text))
}

/** The pieces up to the first with a letter in it, which is what a person would call the row. */
export function leadOf(context: string[]): string[] {
  const lettered = context.findIndex((text) => /\p{L}/u.test(text))
  return lettered < 0 ? context : context.slice(0, lettered + 1)
}

function steady(context: string[]): string[] {
  const lead = leadOf(context).length
  return context.map((text, index) => (index < lead ? text : text.replace(MEASURE, '#')))
}

/** Equal only for controls that nobody could tell apart. */
export function fingerprint({ role, name, href, context, place }: Identity): string {
  return [role, name, href, place, ...context].join('\n')
}

/** Equal for controls that `meansTheSame` might confuse. */
export function looseFingerprint(identity: Identity): string {
  return fingerprint({ ...identity, place: '', context: steady(identity.context) })
}
