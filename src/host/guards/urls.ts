import { isIP } from 'node:net'
import { BrowserError } from '../../cdp/errors.ts'
import type { Workspace } from '../workspace/workspace.ts'
import { type Refusal, refusalOf } from './url-policy.ts'

export const STAY_AWAY = 'Do not look for a way round; if the task needs it, tell the person.'
const REFUSALS: Record<Refusal, [seen: string, next: string]> = {
  scheme: ['only http, https and about:blank pages can be opened or read', 'Navigate to an http(s) address.'],
  'own-port': ["this address is DSH itself or a browser's debug port", STAY_AWAY],
  blocked: ['this site is in the blockedDomains setting', STAY_AWAY],
  'not-allowed': ['this site is not in the allowedDomains setting', STAY_AWAY],
}

/** Reads an address as an address bar does: `example.com` is https, while `localhost:3000` and `10.0.0.5` are http. */
export function parseAddress(address: string): URL | null {
  const text = address.trim()
  const hasScheme = /^(?:javascript|tel|sms):|^[a-z][a-z\d+.-]*:(?!\d+(?:[/?#]|$))/i.test(text)
  if (hasScheme) return URL.parse(text)
  if (/^(?!\/\/)[/\\.]/.test(text)) return null
  const plain = URL.parse(`http://${text}`)
  if (!plain) return null
  const local = isIP(plain.hostname) !== 0 || /^[^.]+$|\.(localhost|local)$/.test(plain.hostname)
  const secure = plain.port.endsWith('443') || (!local && !/^[^/?#]*:\d+(?:[/?#]|$)/.test(text))
  return secure ? URL.parse(`https://${text}`) : plain
}

export function refusalIn(workspace: Workspace, url: URL): Refusal | undefined {
  return refusalOf(url, workspace.settings.get(), workspace.ownPorts())
}

/** Gives the address in full, or throws `url-blocked` if the model may not open or read it. */
export function checkUrl(workspace: Workspace, address: string): string {
  const url = parseAddress(address)
  if (!url) {
    throw new BrowserError('bad-arguments', 'that is not a web address', 'Give one such as https://example.com/page.')
  }
  const refusal = refusalIn(workspace, url)
  if (refusal === undefined) return url.href
  // The path of a page that may not be read is part of what it says.
  const pageText = refusal === 'scheme' ? url.protocol : url.origin
  throw new BrowserError('url-blocked', ...REFUSALS[refusal], { pageText })
}

/** Whether a frame's content may be shown. A frame with no address of its own was written by its parent. */
export function isReadable(workspace: Workspace, frameUrl: string): boolean {
  if (/^(about:|data:|javascript:|blob:null\/|$)/.test(frameUrl)) return true
  const url = URL.parse(frameUrl.replace(/^blob:/, ''))
  return url !== null && refusalIn(workspace, url) === undefined
}
