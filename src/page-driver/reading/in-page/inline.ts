import { isSecret } from '../../in-page/secrets.ts'
import { isChecked, optionLabel } from '../../in-page/states.ts'
import { clean } from '../../in-page/text.ts'
import { asText, hasBreak, LINE, oneLine, tidy } from './layout.ts'

/** A longer address is nearly always padded with tracking data, and would cost more than the text around it. */
const LONGEST_ADDRESS = 200
const LONGEST_LINK_TEXT = 300

/** Puts marks around the words of `content`, leaving the spaces at its ends outside. */
export function marked(content: string, before: string, after = before): string {
  if (hasBreak(content.trim())) return content
  return content.replace(/\S(?:.*\S)?/, (words) => before + words + after)
}

export function picture(element: Element): string {
  const label = clean(element.getAttribute('alt') ?? element.ariaLabel)
  return label && ` ![${asText(label)}] `
}

function addressOf(url: URL, origin: string | undefined): string {
  const address = url.origin === origin ? url.pathname + url.search + url.hash : url.href
  const isPadded = origin !== undefined && address.length > LONGEST_ADDRESS
  const shown = isPadded ? `${address.slice(0, LONGEST_ADDRESS).replace(/(?<=[?#]).*/, '')}…` : address
  return shown.replaceAll('(', '%28').replaceAll(')', '%29').replaceAll(' ', '%20')
}

export function link(element: HTMLAnchorElement, content: string, origin: string | undefined): string {
  const url = URL.canParse(element.href) ? new URL(element.href) : undefined
  if (!url || !/^(https?|mailto|tel):$/.test(url.protocol)) return content
  // A hash that starts with a slash is a page of its own in a single-page app.
  const isThisPage = element.href.replace(/#(?!!?\/).*/, '') === location.href.replace(/#(?!!?\/).*/, '')
  if (isThisPage || element.getAttribute('href')?.match(/^#(?!!?\/)/)) return /^[\s¶#§]*$/.test(content) ? '' : content
  const address = addressOf(url, origin)
  const text = oneLine(content) || asText(clean(element.ariaLabel ?? element.title))
  if (!text || text === element.href.replace(/^(mailto|tel):/, '') || `${text}/` === url.href) return content
  if (text.length > LONGEST_LINK_TEXT) return `${LINE}${tidy(content)} [link](${address})${LINE}`
  if (hasBreak(content)) return `${LINE}[${text.replace(/^#+ /, '')}](${address})${LINE}`
  return content.trim() ? marked(content, '[', `](${address})`) : ` [${text}](${address}) `
}

/** What a form control shows, or `undefined` for any other element. */
export function field(element: Element): string | undefined {
  if (element instanceof HTMLSelectElement) return bracketed([...element.selectedOptions].map(optionLabel).join(', '))
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) {
    return bracketed(`${element.value}/${element.max}`)
  }
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return undefined
  if (element.type === 'checkbox' || element.type === 'radio') return isChecked(element) ? ' [x] ' : ' [ ] '
  return bracketed(isSecret(element) && element.value ? 'secret' : element.value)
}

function bracketed(value: string): string {
  const text = clean(value)
  return text && ` [${asText(text)}] `
}
