import type { IncomingMessage } from 'node:http'
import type { Context, Peer } from './types.ts'

const FORBIDDEN = 403
const UNAVAILABLE = 503

function isLoopback(address: string): boolean {
  return /^(localhost|\[::1\]|::1|(::ffff:)?127(\.\d{1,3}){3})$/.test(address)
}

/** For a host with no login. The Host header stops DNS rebinding; the rest stops other pages, also local ones. */
function isFromOwnPage({ headers, socket }: IncomingMessage, trustedHosts: string[]): boolean {
  const own = URL.parse(`http://${headers.host ?? ''}`)
  if (!own || !isLoopback(socket.remoteAddress ?? '')) return false
  const isTrusted = trustedHosts.some((entry) => [own.host, own.hostname].includes(entry.toLowerCase()))
  if (!isLoopback(own.hostname) && !isTrusted) return false
  if (['cross-site', 'same-site'].includes(headers['sec-fetch-site'] ?? '')) return false
  return headers.origin === undefined || URL.parse(headers.origin)?.host === own.host
}

function unlessOwner({ principal }: Peer): number | undefined {
  return !principal || principal.kind === 'owner' ? undefined : FORBIDDEN
}

/** The status to refuse a request with, if any. The newest hosts have checked the login already and pass `peer`. */
export function refusalStatus(ctx: Context, request: IncomingMessage, peer: Peer | undefined): number | undefined {
  if (peer) return unlessOwner(peer)
  const connection = ctx.get('connection')
  // Until this service is up there is no telling whether the host has a login.
  if (!connection) return UNAVAILABLE
  if (connection.admit) {
    const admission = connection.admit(request)
    return 'rejection' in admission ? admission.rejection : unlessOwner(admission.peer)
  }
  if (connection.requestRejection) return connection.requestRejection(request)
  return isFromOwnPage(request, ctx.get('webRuntime')?.trustedHosts ?? []) ? undefined : FORBIDDEN
}
