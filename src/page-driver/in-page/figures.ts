/** Styling that changes what a number means, and so must survive as text. */

const MAX_FIGURE = 30
const STARTS_A_PART = /^\s*[¥￥$€£\d.]/
const PRICE = /^[¥￥$€£]\s*[\d,]+(\.\d+)?\D{0,4}$/

/** An exponent is written `10^3`, and a struck-out price `~~100~~`. */
export function markFigure(text: string, parent: Element, style: CSSStyleDeclaration): string {
  if (text.length > MAX_FIGURE || !/\d/.test(text)) return text
  if (parent.localName === 'sup' && /^[-−+]?\d/.test(text)) return `^${text}`
  // Unlike `text-decoration`, this one also tells what an ancestor draws through the text.
  const struck = style.getPropertyValue('-webkit-text-decorations-in-effect').includes('line-through')
  return struck ? text.replace(/\S.*\S|\S/, '~~$&~~') : text
}

/** Shops set a price's sign, whole part and decimals in boxes of their own, side by side. */
export function isPartOfPrice(element: Element): boolean {
  const { firstChild } = element
  if (!(firstChild instanceof Text) || !STARTS_A_PART.test(firstChild.data)) return false
  const parent = element.parentElement
  if (!parent || parent.childElementCount > 4) return false
  const parts = [...parent.children]
  if (parts.length < 2 || parts.some((part) => part.firstElementChild) || !PRICE.test(parent.textContent.trim()))
    return false
  // Joined, "19" and "99" with no point between them would be another price.
  return parts.filter((part) => /^\s*\d/.test(part.textContent)).length === 1
}
