/** The links of an image map have no box of their own: they are regions of a picture elsewhere in the page. */
import { rootOf } from './tree.ts'

export function areasOf(image: Element): Element[] {
  const name = image.getAttribute('usemap')?.slice(1)
  return name ? [...rootOf(image).querySelectorAll(`map[name="${CSS.escape(name)}"] area[href]`)] : []
}

export function imageOf(area: HTMLAreaElement): Element | undefined {
  return [...rootOf(area).querySelectorAll('img[usemap]')].find((image) => areasOf(image).includes(area))
}

/** The box around the region, on the screen. */
export function regionOf({ shape, coords }: HTMLAreaElement, image: Element): DOMRect {
  const picture = image.getBoundingClientRect()
  const numbers = coords.match(/-?[\d.]+/g)?.map(Number)
  if (!numbers) return picture
  const [x = 0, y = 0, radius = 0] = numbers
  const corners = /^circ/i.test(shape) ? [x - radius, y - radius, x + radius, y + radius] : numbers
  const xs = corners.filter((_, index) => index % 2 === 0)
  const ys = corners.filter((_, index) => index % 2 === 1)
  const [left, top] = [Math.min(...xs), Math.min(...ys)]
  return new DOMRect(picture.x + left, picture.y + top, Math.max(...xs) - left, Math.max(...ys) - top)
}
