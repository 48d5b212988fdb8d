import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { WebSocket } from 'ws'

/** Panels that open on some conversation and go again: politely, abruptly, or after they have stopped reading. */
export async function comeAndGo(run, random) {
  while (!run.isOver()) {
    const url = run.routeUrl('/stream', random.one(run.sessionIds))
    const socket = new WebSocket(url.replace('http', 'ws'), { origin: new URL(url).origin })
    const say = (message) => socket.send(JSON.stringify(message))
    socket.on('message', (_data, isFrame) => {
      if (!isFrame) return
      run.count('frames')
      say({ type: 'ack' })
    })
    await once(socket, 'open')
    run.count('viewers')
    say({ type: 'watch', width: 320 + random.below(640), height: 600, mac: false })
    if (random.below(5) === 0) socket.pause()
    await sleep(random.below(3000))
    if (socket.isPaused || random.below(2) === 0) socket.terminate()
    else socket.close()
    await sleep(random.below(1000))
  }
}
