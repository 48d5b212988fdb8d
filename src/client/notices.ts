import { describeFailure } from './request.ts'
import { Store } from './store.ts'

const SHOWN_MS = 5000

/** The short message that the panel of one conversation is showing. */
export const notice = new Store<{ sessionId: string; text: string } | undefined>(undefined)

export function notify(sessionId: string, text: string): void {
  const shown = { sessionId, text }
  notice.set(shown)
  setTimeout(() => notice.get() === shown && notice.set(undefined), SHOWN_MS)
}

/** A `catch` that shows the failure in the panel. */
export function notifyFailure(sessionId: string): (failure: unknown) => void {
  return (failure) => notify(sessionId, describeFailure(failure))
}
