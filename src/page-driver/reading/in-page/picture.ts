/** The page's part in a screenshot. */
import { isSecret } from '../../in-page/secrets.ts'
import { shadowOf } from '../../in-page/tree.ts'
import type { Box } from '../../types.ts'

const DOTS = '-webkit-text-security'

/** Fields that are covered now, with the `style` attribute that each had. */
const covered = new Map<HTMLElement, string | null>()

function* fieldsIn(root: Document | ShadowRoot): Generator<HTMLInputElement | HTMLTextAreaElement> {
  for (const element of root.querySelectorAll('*')) {
    if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) yield element
    const shadow = shadowOf(element)
    if (shadow) yield* fieldsIn(shadow)
  }
}

/** Shows dots in every secret field that shows its value: a card number, a code, a password that was revealed. */
export function coverSecrets(): void {
  for (const field of fieldsIn(document)) {
    if (!field.value || field.type === 'password' || covered.has(field) || !isSecret(field)) continue
    covered.set(field, field.getAttribute('style'))
    field.style.setProperty(DOTS, 'disc', 'important')
  }
}

export function uncoverSecrets(): void {
  for (const [field, style] of covered) {
    field.style.cssText = style ?? ''
    // Chrome writes the attribute lazily, and would bring back an empty one that had not been read yet.
    if (field.hasAttribute('style') && style === null) field.removeAttribute('style')
  }
  covered.clear()
}

/** The viewport and the whole document, in the CSS pixels that clicks use. */
export function pictureArea(): { view: Box; page: Box; pixelRatio: number } {
  const { scrollWidth = 0, scrollHeight = 0 } = document.scrollingElement ?? {}
  return {
    view: { x: scrollX, y: scrollY, width: innerWidth, height: innerHeight },
    page: { x: 0, y: 0, width: scrollWidth || innerWidth, height: Math.max(scrollHeight, innerHeight) },
    pixelRatio: devicePixelRatio,
  }
}
