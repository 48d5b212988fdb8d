import { isDialog } from '../../in-page/layers.ts'
import { closest } from '../../in-page/tree.ts'
import { isShown } from '../../in-page/visibility.ts'

const FURNITURE_ROLES = new Set(['navigation', 'banner', 'contentinfo', 'complementary', 'search', 'menubar'])
const FURNITURE_NAME = /(?:^|[\s_-])(?:nav|navbar|menu|sidebar|footer|header|topbar|breadcrumbs?)(?:\s|$)/i
const FEWEST_MENU_LINKS = 3

/** The page's one `main`, after any dialog that lies open outside it. Empty if the page declares none. */
export function declaredContent(): Element[] {
  const mains = [...document.querySelectorAll('main, [role=main]')].filter(isShown)
  const [main] = mains
  if (!main || mains.some((other) => !main.contains(other))) return []
  const layers = [...document.querySelectorAll('dialog, [role=dialog], [role=alertdialog], [role=alert]')]
  const outside = layers.filter((layer) => !main.contains(layer) && !layer.contains(main) && isShown(layer))
  return [...outside.filter((layer) => !outside.some((other) => other !== layer && other.contains(layer))), main]
}

function isContent(element: Element): boolean {
  return ['main', 'article', 'section'].includes(element.localName) || element.role === 'main' || isDialog(element)
}

/** Whether the element is one of the menus, headers and footers that a site repeats on every page. */
export function isFurniture(element: Element): boolean {
  const tag = element.localName
  if (tag === 'nav' || element.role === 'navigation') return true
  if (tag === 'header' || tag === 'footer' || tag === 'aside' || FURNITURE_ROLES.has(element.role ?? '')) {
    return !closest(element, isContent) && !element.querySelector('h1:not(:has(a))')
  }
  const names = `${element.id} ${element.getAttribute('class')}`
  return (tag === 'div' || tag === 'ul') && FURNITURE_NAME.test(names) && isStripOfLinks(element)
}

/** A name alone proves nothing: a restaurant has a menu, and a wrapper can be "with-sidebar". */
function isStripOfLinks(element: Element): boolean {
  const links = [...element.querySelectorAll('a')]
  if (links.length < FEWEST_MENU_LINKS || closest(element, isContent)) return false
  const letters = (node: Element): number => node.textContent.replace(/\s/g, '').length
  const { width, height } = element.getBoundingClientRect()
  const isStrip = width < innerWidth * 0.3 || height < innerHeight * 0.3
  return isStrip && links.reduce((sum, link) => sum + letters(link), 0) > letters(element) * 0.7
}
