import { randomUUID } from 'node:crypto'

/** The address that `dsh web` has printed, once it has. */
export function addressIn(output) {
  return output.match(/dsh web: (http:\/\/[^\s/]+)[\s/]/)?.[1]
}

export async function postToApi(address, path, message) {
  const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(message) }
  return (await fetch(`${address}/api/${path}`, init)).json()
}

/** Calls a method of the API that DSH's own page uses. */
export async function callApi(address, method, payload) {
  const { result } = await postToApi(address, method, { type: 'client-request', rpcId: randomUUID(), method, payload })
  if (!result.ok) throw new Error(`${method}: ${result.error.message}`)
  return result.value
}
