/** Runs in an isolated world during one input, and catches a link that is about to open a tab. */

export interface CaughtLink {
  href: string
  /** The address of the document that holds the link. */
  from: string
  referrerPolicy: string
}

/** Should the host go away in mid-input, the page's links must work again. */
const EXPIRY_MS = 10_000
const MIDDLE_BUTTON = 1
const isWeb = (url: string): boolean => /^https?:/.test(url)

/** Only a link whose tab gets no opener can be opened in another way without the page noticing. */
function newTabLink(event: MouseEvent, path: EventTarget[]): CaughtLink | undefined {
  const link = path.find((node) => node instanceof HTMLAnchorElement || node instanceof HTMLAreaElement)
  if (!link || !isWeb(link.href) || !isWeb(location.href) || origin === 'null') return undefined
  if (link.hasAttribute('download') || link.relList.contains('opener') || link.isContentEditable) return undefined
  if (event.altKey || (event.type === 'auxclick' && event.button !== MIDDLE_BUTTON)) return undefined
  const target = link.target || document.querySelector<HTMLBaseElement>('base[target]')?.target
  const forced = event.type === 'auxclick' || event.ctrlKey || event.metaKey || event.shiftKey
  if (!forced && target?.toLowerCase() !== '_blank') return undefined
  const pagePolicy = [...document.querySelectorAll<HTMLMetaElement>('meta[name="referrer" i]')].at(-1)?.content
  const referrerPolicy = link.relList.contains('noreferrer') ? 'no-referrer' : link.referrerPolicy || pagePolicy || ''
  return { href: link.href, from: location.href, referrerPolicy }
}

export interface Watch {
  /** The first link that was caught, or `undefined` once the watch has ended. */
  caught: Promise<CaughtLink | undefined>
  end(): void
}

export function watch(): Watch {
  const { promise: caught, resolve } = Promise.withResolvers<CaughtLink | undefined>()
  const listening = new AbortController()
  const { signal } = listening
  const end = (link?: CaughtLink): void => {
    listening.abort()
    resolve(link)
  }
  const track = (click: MouseEvent): void => {
    const path = click.composedPath()
    // Added now, this runs after the page's own listeners, at whichever node the event stops.
    const decide = (event: Event): void => {
      const isLast = event.cancelBubble || event.currentTarget === (event.bubbles ? window : path[0])
      const link = event === click && isLast && !event.defaultPrevented ? newTabLink(click, path) : undefined
      if (!link) return
      event.preventDefault()
      end(link)
    }
    for (const node of path) node.addEventListener(click.type, decide, { signal })
  }
  // Without a real input before it, a script's click is for the popup blocker to judge.
  const trackIfWanted = (click: MouseEvent): unknown => navigator.userActivation.isActive && track(click)
  addEventListener('click', trackIfWanted, { capture: true, signal })
  addEventListener('auxclick', trackIfWanted, { capture: true, signal })
  setTimeout(end, EXPIRY_MS)
  return { caught, end }
}

/** Runs in the new tab's empty page, and replaces it with the link's. */
export function follow({ href, referrerPolicy }: CaughtLink): void {
  document.head.append(Object.assign(document.createElement('meta'), { name: 'referrer', content: referrerPolicy }))
  const isThisPage = href.includes('#') && href.split('#')[0] === location.href.split('#')[0]
  if (isThisPage) {
    // Going to a fragment would only scroll the empty page. Hash routers make such links common.
    history.replaceState(null, '', href)
    location.reload()
  } else {
    location.replace(href)
  }
}
