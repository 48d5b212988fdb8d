import { request } from 'node:http'

const UPGRADE = {
  connection: 'Upgrade',
  upgrade: 'websocket',
  'sec-websocket-version': '13',
  'sec-websocket-key': 'AAAAAAAAAAAAAAAAAAAAAA==',
}

/** Unlike fetch, this sends the Host and Sec-Fetch headers that it is given. */
export function statusOf(url, headers, method = 'GET') {
  return new Promise((resolve, reject) => {
    const answered = (response) => {
      response.socket.destroy()
      resolve(response.statusCode)
    }
    request(url, { method, headers, agent: false }, answered).on('upgrade', answered).on('error', reject).end()
  })
}

/** How a plain route and the stream answer the same headers. */
export function statusesOf(routeUrl, headers = {}) {
  return Promise.all([
    statusOf(routeUrl('/status'), headers),
    statusOf(routeUrl('/stream'), { ...UPGRADE, ...headers }),
  ])
}
