/**
 * Runs in the page's own world for the length of one action, and follows the timers and requests that descend from it.
 * It declares no global, and puts back what it replaced when it is told to stop.
 */
import type { TrackerReport } from './messages.ts'

type AnyFunction = (...args: never[]) => unknown

const LIFETIME_MS = 60_000
const REPLY_MS = 1500
const MAX_JUDGED = 500
/** How often a callback may reschedule itself before it counts as a loop. */
const MAX_REPEATS = 2
/** Events that only the action can have caused. */
const INPUT =
  /^(pointer|mouse|key|drag|drop|focus|blur|composition|touch|select|before(input|toggle))|^((dbl|aux)?click|contextmenu|wheel|input|change|submit|invalid|paste|cut|toggle|scroll|hashchange|popstate|close|cancel)$/

/** What the running task descends from: the callbacks that led to it. */
type Chain = string[]

/** Declared by the code that injects this script. An export would need glue that a page's `Object.prototype` can break. */
declare const token: string

function track(): void {
  // A page may use any global name for something of its own. If it has, this throws before anything is replaced.
  void scheduler.postTask(() => {})
  void (new Map([[0, 0]]).values() instanceof Request)
  const anchor = document.createElement('a')
  const native = {
    setTimeout,
    clearTimeout,
    now: performance.now.bind(performance),
    post: MessagePort.prototype.postMessage,
  }
  const restores: (() => void)[] = []
  const requests = new Map<object, string>()
  const timers = new Map<number, { delay: number; due: number; loop: boolean }>()
  const frames = new Map<number, boolean>()
  const replies = new Map<object, number>()
  const traced = new WeakSet<object>()
  const judged: string[] = []
  const requestCounts = new Map<string, number>()
  let chain: Chain | undefined
  let messageChain: Chain | undefined
  let messages = 0
  // In a document that the action brought about, everything descends from it.
  let wide = document.readyState === 'loading'
  let stopped = false

  const cause = (): Chain | undefined => {
    if (stopped) return undefined
    const { event } = window
    if (chain) return chain
    if (event?.type === 'message' && messageChain) return messageChain
    const own = event && ((event.target && traced.has(event.target)) || INPUT.test(event.type))
    return own || wide ? [] : undefined
  }

  /** Marks the rest of this task, with the promise callbacks that follow it, as caused. */
  const enter = (from: Chain): void => {
    chain = from
    void scheduler.postTask(() => (chain = undefined), { priority: 'user-blocking' })
  }

  const replace = <Owner extends object>(
    owner: Owner,
    name: keyof Owner,
    apply: (original: AnyFunction, self: never, args: never[]) => unknown,
  ): void => replaceWith(owner, name, { apply })

  const replaceWith = <Owner extends object>(
    owner: Owner,
    name: keyof Owner,
    traps: ProxyHandler<AnyFunction>,
  ): void => {
    const original = owner?.[name] as AnyFunction
    if (typeof original !== 'function') return
    const proxy = new Proxy(original, { __proto__: null, ...traps } as ProxyHandler<AnyFunction>)
    Reflect.set(owner, name, proxy)
    restores.push(() => owner[name] === proxy && Reflect.set(owner, name, original))
  }

  /** Wraps a callback that a caused task schedules. */
  const descend = (
    callback: unknown,
    delay: number,
    done: () => void,
  ): { run: AnyFunction; loop: boolean } | undefined => {
    const from = cause()
    if (!from || typeof callback !== 'function') return undefined
    const link = `${delay}:${Function.prototype.toString.call(callback).slice(0, 200)}`
    const repeats = from.filter((each) => each === link).length
    const run = function (this: unknown, ...args: unknown[]): unknown {
      done()
      if (!stopped) enter([...from.slice(-12), link])
      return Reflect.apply(callback, this, args)
    }
    return { run, loop: repeats >= (delay > 250 ? 1 : MAX_REPEATS) }
  }

  for (const name of ['setTimeout', 'setInterval'] as const) {
    replace(window, name, (original, self, args) => {
      const delay = Number(args[1]) || 0
      const once = name === 'setTimeout'
      const next = descend(args[0], delay, () => {
        const timer = timers.get(id)
        if (once) timers.delete(id)
        else if (timer) timer.due = native.now() + delay
      })
      const id = Reflect.apply(original, self, next ? [next.run, ...args.slice(1)] : args) as number
      if (next) timers.set(id, { delay, due: native.now() + delay, loop: next.loop || !once })
      return id
    })
  }
  for (const name of ['clearTimeout', 'clearInterval', 'cancelAnimationFrame'] as const) {
    replace(window, name, (original, self, args) => {
      ;(name === 'cancelAnimationFrame' ? frames : timers).delete(args[0] as never)
      return Reflect.apply(original, self, args)
    })
  }
  replace(window, 'requestAnimationFrame', (original, self, args) => {
    const next = descend(args[0], 0, () => frames.delete(id))
    const id = Reflect.apply(original, self, next ? [next.run] : args) as number
    if (next) frames.set(id, next.loop)
    return id
  })

  /** Returns what the request descends from, unless it is unrelated or a poll. */
  const judge = (method: string, address: string): { from: Chain; label: string } | undefined => {
    anchor.href = address
    const url = anchor.href
    if (!stopped && judged.length < MAX_JUDGED) judged.push(url)
    const from = cause()
    const label = `${method.toUpperCase()} ${url}`
    const link = label.replace(/\d{9,}/g, '')
    const count = (requestCounts.get(link) ?? 0) + 1
    if (from) requestCounts.set(link, count)
    const polls = from?.includes(link) ? count > MAX_REPEATS + 2 : count > MAX_REPEATS && from?.length === 0 && wide
    return from && !polls ? { from: [...from, link], label } : undefined
  }

  const follow = (promise: unknown, label: string, from: Chain): unknown => {
    // The page's own wrapper may give back something else.
    if (typeof (promise as Promise<unknown> | undefined)?.finally !== 'function') return promise
    const key = {}
    requests.set(key, label)
    // Returned in the original's place, so that a failure which the page ignores is still reported as unhandled.
    return (promise as Promise<unknown>).finally(() => {
      requests.delete(key)
      if (!stopped) enter(from)
    })
  }

  replace(window, 'fetch', (original, self, args) => {
    const [input, init] = args as unknown as [RequestInfo | URL, RequestInit?]
    const request = input instanceof Request ? input : undefined
    const own = judge(init?.method ?? request?.method ?? 'GET', request?.url ?? String(input))
    const promise = Reflect.apply(original, self, args)
    return own && !init?.keepalive ? follow(promise, own.label, own.from) : promise
  })
  const readers: [object, string[]][] = [
    [Response.prototype, ['json', 'text', 'blob', 'arrayBuffer', 'formData']],
    [Blob.prototype, ['text', 'arrayBuffer']],
    [ReadableStreamDefaultReader.prototype, ['read']],
  ]
  for (const [owner, names] of readers) {
    for (const name of names) {
      replace(owner, name as never, (original, self, args) => {
        const from = cause()
        const promise = Reflect.apply(original, self, args)
        return from ? follow(promise, 'a response is still arriving', from) : promise
      })
    }
  }

  const opened = new WeakMap<object, [string, string]>()
  const followUntilLoadEnd = (target: EventTarget, label: string): void => {
    traced.add(target)
    requests.set(target, label)
    target.addEventListener('loadend', () => requests.delete(target), { once: true })
  }
  replace(XMLHttpRequest.prototype, 'open', (original, self, args) => {
    opened.set(self, [String(args[0]), String(args[1])])
    requests.delete(self)
    return Reflect.apply(original, self, args)
  })
  replace(XMLHttpRequest.prototype, 'send', (original, self, args) => {
    const own = judge(...(opened.get(self) ?? ['GET', '']))
    const result = Reflect.apply(original, self, args)
    if (own && (self as XMLHttpRequest).readyState !== XMLHttpRequest.DONE) followUntilLoadEnd(self, own.label)
    return result
  })
  for (const name of ['readAsText', 'readAsDataURL', 'readAsArrayBuffer'] as const) {
    replace(FileReader.prototype, name, (original, self, args) => {
      const result = Reflect.apply(original, self, args)
      if (cause()) followUntilLoadEnd(self, 'a file is being read')
      return result
    })
  }

  const awaitEvent = (target: EventTarget, types: string[]): void => {
    if (!cause()) return
    traced.add(target)
    replies.set(target, native.now() + REPLY_MS)
    for (const type of types) target.addEventListener(type, () => replies.delete(target), { once: true })
  }
  const awaitReply = (original: AnyFunction, self: EventTarget, args: never[]): unknown => {
    awaitEvent(self, ['message'])
    return Reflect.apply(original, self, args)
  }
  for (const name of ['EventSource', 'WebSocket'] as const) {
    replaceWith(window, name, {
      construct(original, args, subclass) {
        const connection: EventTarget = Reflect.construct(original, args, subclass)
        awaitEvent(connection, ['open', 'error'])
        return connection
      },
    })
  }

  replace(WebSocket.prototype, 'send', awaitReply)
  replace(Worker.prototype, 'postMessage', awaitReply)

  // Frameworks schedule their rendering through a message channel. A message of ours, sent behind theirs, ends the hop.
  const channel = new MessageChannel()
  channel.port1.onmessage = () => {
    if (--messages === 0) messageChain = undefined
  }
  replace(MessagePort.prototype, 'postMessage', (original, self, args) => {
    const from = cause()
    const result = Reflect.apply(original, self, args)
    if (from && from.length < 200) {
      messages++
      messageChain = [...from, 'message']
      Reflect.apply(native.post, channel.port2, [0])
    }
    return result
  })

  const report = (): TrackerReport => {
    const now = native.now()
    // A timer that was cleared through a reference taken earlier never fires.
    const pending = [...timers.values()].filter(({ due }) => due > now - 250)
    const loops = [...frames.values()].filter(Boolean).length
    return {
      requests: [...requests.values()],
      timers: pending.filter(({ loop }) => !loop).map(({ delay }) => delay),
      hops: messages + frames.size - loops + [...replies.values()].filter((until) => until > now).length,
      loops: loops + pending.filter(({ loop, delay }) => loop && delay <= 100).length,
      judged,
    }
  }
  const stop = (): void => {
    stopped = true
    for (const restore of restores) restore()
    channel.port1.close()
    removeEventListener(token, obey)
    removeEventListener('pagehide', stop)
    Reflect.apply(native.clearTimeout, window, [lifetime])
  }
  const obey = (event: Event): void => {
    const command = (event as CustomEvent<string>).detail
    if (command === 'widen') wide = true
    else if (command !== 'report') stop()
    else dispatchEvent(new CustomEvent(`${token}:reply`, { detail: report() }))
  }
  const lifetime = Reflect.apply(native.setTimeout, window, [stop, LIFETIME_MS])
  addEventListener(token, obey)
  addEventListener('pagehide', stop)
}

try {
  track()
} catch {
  // The driver still sees the page's requests, and waits for those.
}
