import { ROUTE_PREFIX } from '../../protocol/routes.ts'

/** DSH may be mounted under a path, so addresses are relative to its document. */
function resolve(path: string, sessionId: string | undefined, base: string): URL {
  const url = new URL(`.${ROUTE_PREFIX}${path}`, base)
  if (sessionId) url.searchParams.set('session', sessionId)
  return url
}

export function routeUrl(path: string, sessionId: string | undefined): string {
  return resolve(path, sessionId, document.baseURI).href
}

/** The desktop app's page has a scheme of its own, and names the server that takes its sockets. */
export function streamUrl(sessionId: string): string {
  const { __DSH_TRANSPORT__: transport } = globalThis as { __DSH_TRANSPORT__?: { streamBaseUrl?: string } }
  return resolve('/stream', sessionId, transport?.streamBaseUrl ?? document.baseURI).href.replace(/^http/, 'ws')
}
