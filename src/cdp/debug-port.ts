import { once } from 'node:events'
import { get, type IncomingMessage } from 'node:http'
import { type AddressInfo, createServer } from 'node:net'
import { json } from 'node:stream/consumers'
import { ignoreGone } from './errors.ts'

const REPLY_MS = 2000

/** What a debug port says about its browser. */
export interface DebugPort {
  port: number
  /** Ends in an id that is new at every start of a browser. */
  wsUrl: string
  version: string | undefined
  headless: boolean
}

/** With an agent of its own, so that a proxy set for the host is not used. */
export async function askDebugPort(
  port: number,
  path: string,
  signal = AbortSignal.timeout(REPLY_MS),
): Promise<unknown> {
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    get({ host: '127.0.0.1', port, path, agent: false, signal }, resolve).on('error', reject)
  })
  return json(response)
}

/** `undefined` unless a browser answers there. Only the id is taken from its answer, never a host to connect to. */
export async function probeDebugPort(port: number, signal?: AbortSignal): Promise<DebugPort | undefined> {
  const about = (await askDebugPort(port, '/json/version', signal).catch(ignoreGone)) as
    | Record<string, unknown>
    | undefined
  const path = /\/devtools\/browser\/[\w-]+$/.exec(String(about?.webSocketDebuggerUrl))?.[0]
  if (!path) return undefined
  return {
    port,
    wsUrl: `ws://127.0.0.1:${port}${path}`,
    version: /\/([\d.]+)/.exec(String(about?.Browser))?.[1],
    headless: String(about?.['User-Agent']).includes('Headless'),
  }
}

/** `wanted` if it is free, any free port for 0, else `undefined`. */
export async function freePort(wanted: number): Promise<number | undefined> {
  const server = createServer((socket) => socket.destroy()).listen(wanted, '127.0.0.1')
  if (!(await once(server, 'listening').catch(ignoreGone))) return undefined
  const { port } = server.address() as AddressInfo
  await once(server.close(), 'close')
  return port
}
