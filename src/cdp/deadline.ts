import { BrowserError } from './errors.ts'

/** Rejects with `late()` unless `work` ends within `ms`. The work is not stopped; its later failure is swallowed. */
export function withDeadline<T>(work: Promise<T>, ms: number, late: () => Error): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(late()), ms)
    work.then(resolve, reject).finally(() => clearTimeout(timer))
  })
}

/** Resolves with `undefined` unless `work` ends within `ms`. */
export function orGiveUp<T>(work: Promise<T>, ms: number): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => resolve(undefined), Math.max(ms, 0))
    work.then(resolve, reject).finally(() => clearTimeout(timer))
  })
}

/** DSH aborts with a plain object, which would reach the model as `[object Object]`. */
export function abortError(signal: AbortSignal): BrowserError {
  return signal.reason instanceof BrowserError
    ? signal.reason
    : new BrowserError('cancelled', 'the call was stopped', 'Take a snapshot to see how far it got.')
}

/** Rejects as soon as `signal` aborts. The work is not stopped; its later failure is swallowed. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const stop = (): void => reject(abortError(signal))
    if (signal.aborted) stop()
    signal.addEventListener('abort', stop, { once: true })
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', stop))
  })
}
