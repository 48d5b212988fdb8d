import { type IncomingMessage, STATUS_CODES } from 'node:http'
import { ROUTE_PREFIX } from '../../protocol/routes.ts'
import type { Routes } from '../plugin.ts'
import { refusalStatus } from './route-guard.ts'
import type { Context } from './types.ts'

/** Does nothing under a profile with no web server. */
export function serve(ctx: Context, routes: Routes, onAdmitted: (request: IncomingMessage) => void): void {
  ctx.inject(['webServer'], (web) => {
    web.effect(() =>
      web.webServer.register({
        kind: 'prefix',
        path: ROUTE_PREFIX,
        async handler(request, response, peer) {
          const status = refusalStatus(ctx, request, peer)
          if (status) {
            response.writeHead(status, { 'content-type': 'text/plain' }).end(STATUS_CODES[status])
            return
          }
          onAdmitted(request)
          await routes.http(request, response)
        },
      }),
    )
    web.effect(() =>
      web.webServer.registerUpgrade({
        path: `${ROUTE_PREFIX}/stream`,
        async handler(request, socket, head, peer) {
          const status = refusalStatus(ctx, request, peer)
          if (status) {
            socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`, () =>
              socket.destroy(),
            )
            return
          }
          onAdmitted(request)
          await routes.upgrade(request, socket, head)
        },
      }),
    )
  })
}
