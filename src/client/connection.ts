import { useEffect, useRef, useSyncExternalStore } from 'react'
import { decodeFrame, type Frame } from '../protocol/frames.ts'
import type { HostMessage, PanelState } from '../protocol/stream.ts'
import type { ViewerMessage } from '../protocol/viewer-messages.ts'
import { streamUrl } from './dsh/addresses.ts'
import { Store } from './store.ts'

const FIRST_RETRY_MS = 250
const LONGEST_RETRY_MS = 4000

/** One conversation's stream. It is open while a component uses it, and reconnects by itself. */
export class Connection {
  readonly sessionId: string
  /** `undefined` until the host has spoken; kept as it was while the stream is down. */
  readonly state = new Store<PanelState | undefined>(undefined)
  readonly link = new Store<'connecting' | 'open' | 'lost'>('connecting')
  readonly #messageListeners = new Set<(message: HostMessage) => void>()
  readonly #frameListeners = new Set<(frame: Frame) => unknown>()
  #socket: WebSocket | undefined
  #users = 0
  #retryMs = FIRST_RETRY_MS
  #retry: number | undefined
  #drawing: Promise<unknown> = Promise.resolve()

  constructor(sessionId: string) {
    this.sessionId = sessionId
  }

  retain(): () => void {
    if (this.#users++ === 0) this.#connect()
    return () => {
      if (--this.#users > 0) return
      clearTimeout(this.#retry)
      this.#socket?.close()
      this.#socket = undefined
      this.link.set('connecting')
    }
  }

  /** Dropped while the stream is down: input must not arrive long after it was made. */
  send(message: ViewerMessage): void {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message))
  }

  onMessage(listener: (message: HostMessage) => void): () => void {
    this.#messageListeners.add(listener)
    return () => this.#messageListeners.delete(listener)
  }

  /** The host is told that a frame is drawn once what the listeners return has settled. */
  onFrame(listener: (frame: Frame) => unknown): () => void {
    this.#frameListeners.add(listener)
    return () => this.#frameListeners.delete(listener)
  }

  #connect(): void {
    const socket = new WebSocket(streamUrl(this.sessionId))
    this.#socket = socket
    socket.binaryType = 'arraybuffer'
    socket.onmessage = ({ data }) => {
      if (socket !== this.#socket) return
      if (typeof data === 'string') this.#receive(JSON.parse(data))
      else this.#draw(decodeFrame(data))
    }
    socket.onclose = () => {
      if (socket !== this.#socket) return
      this.link.set('lost')
      this.#retry = window.setTimeout(() => this.#connect(), this.#retryMs)
      this.#retryMs = Math.min(this.#retryMs * 2, LONGEST_RETRY_MS)
    }
  }

  #receive(message: HostMessage): void {
    if (message.type === 'state') {
      this.state.set({ ...this.state.get(), ...message.changes } as PanelState)
      this.#retryMs = FIRST_RETRY_MS
      if (this.link.get() !== 'open') this.link.set('open')
    }
    for (const listener of [...this.#messageListeners]) listener(message)
  }

  #draw(frame: Frame): void {
    this.#drawing = this.#drawing
      .then(() => Promise.allSettled([...this.#frameListeners].map(async (listener) => listener(frame))))
      .then(() => this.send({ type: 'ack' }))
  }
}

const connections = new Map<string, Connection>()

export function connectionOf(sessionId: string): Connection {
  const connection = connections.get(sessionId) ?? new Connection(sessionId)
  connections.set(sessionId, connection)
  return connection
}

export function useConnection(sessionId: string): Connection {
  const connection = connectionOf(sessionId)
  useEffect(() => connection.retain(), [connection])
  return connection
}

/** `select` must return a part of the state or a primitive. `undefined` until the host has spoken. */
export function usePanelState<Part>(sessionId: string, select: (state: PanelState) => Part): Part | undefined {
  const { state } = useConnection(sessionId)
  return useSyncExternalStore(state.subscribe, () => {
    const current = state.get()
    return current && select(current)
  })
}

export function useHostMessages(sessionId: string, listener: (message: HostMessage) => void): void {
  const connection = useConnection(sessionId)
  const latest = useRef(listener)
  latest.current = listener
  useEffect(() => connection.onMessage((message) => latest.current(message)), [connection])
}
