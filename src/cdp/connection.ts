import { once } from 'node:events'
import type { WebSocket } from 'ws'
import { ignoreGone } from './errors.ts'
import { type CdpMessage, CdpSession } from './session.ts'

const HANDSHAKE_MS = 5000
/** A full-page screenshot or a PDF arrives as one message. */
const MAX_MESSAGE_BYTES = 256 * 1024 * 1024

/** One WebSocket to a browser, carrying a session for each attached target. `root` emits `detached` when it closes. */
export class CdpConnection {
  readonly root: CdpSession
  readonly #socket: WebSocket
  readonly #sessions = new Map<string | undefined, CdpSession>()

  static async open(wsUrl: string): Promise<CdpConnection> {
    const { WebSocket } = await import('ws')
    const socket = new WebSocket(wsUrl, {
      perMessageDeflate: false,
      handshakeTimeout: HANDSHAKE_MS,
      maxPayload: MAX_MESSAGE_BYTES,
      // Chrome sends a page's lone surrogates as they are, and a strict reader would drop the connection.
      skipUTF8Validation: true,
      // Code that awaits a reply then runs before the event behind that reply is delivered.
      allowSynchronousEvents: false,
    })
    // Every error is followed by `close`.
    socket.on('error', ignoreGone)
    await once(socket, 'open')
    return new CdpConnection(socket)
  }

  private constructor(socket: WebSocket) {
    this.#socket = socket
    this.root = this.#addSession(undefined)
    socket.on('message', (data) => this.#receive(String(data)))
    socket.on('close', () => this.close())
  }

  /** The session of an attached target. One that has gone already rejects every command. */
  session(id: string): CdpSession {
    const known = this.#sessions.get(id)
    if (known) return known
    const gone = new CdpSession(id, ignoreGone)
    gone.end()
    return gone
  }

  close(): void {
    this.#socket.terminate()
    const sessions = [...this.#sessions.values()]
    this.#sessions.clear()
    for (const session of sessions) session.end()
  }

  #addSession(id: string | undefined): CdpSession {
    const session = new CdpSession(id, (message) => this.#socket.send(JSON.stringify(message)))
    const children = new Set<string>()
    session.on('Target.attachedToTarget', ({ sessionId }) => {
      children.add(sessionId)
      this.#addSession(sessionId)
    })
    session.on('Target.detachedFromTarget', ({ sessionId }) => {
      children.delete(sessionId)
      this.#endSession(sessionId)
    })
    session.on('detached', () => {
      for (const child of children) this.#endSession(child)
    })
    this.#sessions.set(id, session)
    return session
  }

  #endSession(id: string): void {
    const session = this.#sessions.get(id)
    this.#sessions.delete(id)
    session?.end()
  }

  #receive(text: string): void {
    try {
      const message: CdpMessage = JSON.parse(text)
      this.#sessions.get(message.sessionId)?.receive(message)
    } catch {
      // Whatever listens on this port does not speak the protocol.
      this.close()
    }
  }
}
