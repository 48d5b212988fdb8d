import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js'
import { Emitter } from './emitter.ts'

type Commands = ProtocolMapping.Commands
export type CdpMethod = keyof Commands
export type CdpParams<Method extends CdpMethod> = Commands[Method]['paramsType']
export type CdpResult<Method extends CdpMethod> = Commands[Method]['returnType']
export type CdpEvents = ProtocolMapping.Events & { detached: [] }

/** Chrome refused a command, or its target went away first. */
export class CdpError extends Error {
  constructor(method: string, reason: string) {
    super(`${method}: ${reason}`)
  }
}

export interface CdpMessage {
  id?: number
  sessionId?: string
  method?: string
  params?: unknown
  result?: unknown
  error?: { message: string }
}

interface Pending {
  method: string
  resolve(result: never): void
  reject(error: Error): void
}

/** Commands and events of one target. A page that is busy or shows a dialog answers late, so callers set deadlines. */
export class CdpSession extends Emitter<CdpEvents> {
  /** Undefined for the browser itself. */
  readonly id: string | undefined
  readonly #write: (message: CdpMessage) => void
  readonly #pending = new Map<number, Pending>()
  #lastCommand = 0
  #detached = false

  constructor(id: string | undefined, write: (message: CdpMessage) => void) {
    super()
    this.id = id
    this.#write = write
  }

  get detached(): boolean {
    return this.#detached
  }

  send<Method extends CdpMethod>(method: Method, ...[params]: CdpParams<Method>): Promise<CdpResult<Method>> {
    if (this.#detached) return Promise.reject(new CdpError(method, 'the target is closed'))
    return new Promise((resolve, reject) => {
      const id = ++this.#lastCommand
      this.#pending.set(id, { method, resolve, reject })
      this.#write({ id, sessionId: this.id, method, params })
    })
  }

  /** For the connection: a reply or an event arrived. */
  receive({ id, method, params, result, error }: CdpMessage): void {
    if (id === undefined) {
      this.emit(method as keyof CdpEvents, params as never)
      return
    }
    const pending = this.#pending.get(id)
    this.#pending.delete(id)
    if (error) pending?.reject(new CdpError(pending.method, error.message))
    else pending?.resolve(result as never)
  }

  /** For the connection: nothing more will arrive. */
  end(): void {
    if (this.#detached) return
    this.#detached = true
    for (const { method, reject } of this.#pending.values()) reject(new CdpError(method, 'the target is closed'))
    this.#pending.clear()
    this.emit('detached')
  }
}
