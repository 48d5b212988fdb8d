/** What a walk writes for things that are neither text nor controls. */

import { areasOf } from './image-maps.ts'
import type { LineWriter } from './line-writer.ts'
import { REF_MARK } from './messages.ts'
import { declaredName, MAX_NAME, nameOf } from './names.ts'
import { clean, quote, shorten } from './text.ts'
import { isFrame } from './tree.ts'

/** Writes a picture, frame or the like. Returns whether there is more inside to walk. */
export function writeLeaf(writer: LineWriter, element: Element, style: CSSStyleDeclaration, mute: boolean): boolean {
  const tag = element.localName
  if (tag === 'img' || tag === 'svg') {
    const alt = mute ? '' : clean(element.getAttribute('alt') ?? element.getAttribute('aria-label'))
    const seen = alt && style.visibility === 'visible' && element.getBoundingClientRect().width > 8
    if (seen) writer.text(` img ${quote(shorten(alt, MAX_NAME))} `, element)
    if (tag === 'img' && style.visibility === 'visible') {
      for (const area of areasOf(element)) writer.control({ element: area, role: 'link', name: nameOf(area, 'link') })
    }
    return tag === 'svg' && element.querySelector('text, a, foreignObject') !== null
  }
  if (tag === 'progress' || tag === 'meter') {
    const { value, max } = element as HTMLProgressElement
    writer.text(` ${tag} ${value}/${max} `, element)
    return false
  }
  if (!isFrame(element) && tag !== 'canvas' && tag !== 'video' && tag !== 'audio') return true
  const { x, y, width, height } = element.getBoundingClientRect()
  if (width < 10 || height < 10 || style.visibility !== 'visible') return false
  const name = declaredName(element) || clean(element.getAttribute('title'))
  const place = tag === 'canvas' ? ` ${[width, height].map(Math.round).join('x')} at ${[x, y].map(Math.round)}` : ''
  const label = titled(isFrame(element) ? 'frame' : tag, name) + place
  writer.marker(label, element, isFrame(element))
  return false
}

export function titled(kind: string, title: string): string {
  return `${kind}${title ? ` ${quote(shorten(title, 80))}` : ''} ${REF_MARK}`
}
