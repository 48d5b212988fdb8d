import type { WebSocketServer } from 'ws'
import { ignoreGone } from '../../cdp/errors.ts'
import { MAX_MESSAGE_BYTES } from '../../protocol/stream.ts'
import { Viewer } from '../panel/viewer.ts'
import type { Plugin, Routes } from '../plugin.ts'
import { type Router, urlOf } from './router.ts'

/** Gives the handler for `/stream`. Open streams end with the plugin. */
export function streamHandler(plugin: Plugin, router: Router): Routes['upgrade'] {
  let server: WebSocketServer | undefined
  plugin.onUnload(() => {
    for (const client of server?.clients ?? []) client.terminate()
  })

  return async (request, socket, head) => {
    const session = await router.sessionOf(urlOf(request).searchParams).catch(ignoreGone)
    if (!session) {
      socket.end('HTTP/1.1 400 Bad Request\r\nConnection: close\r\n\r\n')
      return
    }
    const ws = await import('ws')
    server ??= new ws.WebSocketServer({ noServer: true, maxPayload: MAX_MESSAGE_BYTES })
    server.handleUpgrade(request, socket, head, (client) => {
      // An oversized or broken message ends in `close`.
      client.on('error', ignoreGone)
      new Viewer(client, session.workspace, session.sessionId)
      session.workspace.browser.refresh().catch(ignoreGone)
    })
  }
}
