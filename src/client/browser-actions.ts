import type { Settings } from '../protocol/settings.ts'
import { connectionOf } from './connection.ts'
import { notifyInComposer } from './dsh/composer.ts'
import { describeFailure, request, saveSettings } from './request.ts'

/** What the capsule and the panel do to the browser. The stream then tells of the new state. */
export function browserActions(sessionId: string) {
  const status = () => connectionOf(sessionId).state.get()?.status
  const report = (failure: unknown): void => {
    // A failed start is shown with its remedies wherever the status is.
    if (!status()?.problem) notifyInComposer(sessionId, describeFailure(failure))
  }
  const start = (): Promise<unknown> => request(sessionId, 'POST /launch')
  const stop = (): Promise<unknown> => request(sessionId, 'POST /stop')
  return {
    start: (): void => void start().catch(report),
    stop: (): void => void stop().catch(report),
    checkAgain: (): Promise<unknown> => request(sessionId, 'GET /status').catch(report),
    /** Saves launch settings, and restarts the browser if it is running. */
    reconfigure(patch: Partial<Settings>): void {
      saveSettings(patch)
        .then(() => (status()?.state === 'running' ? stop().then(start) : undefined))
        .catch((failure) => notifyInComposer(sessionId, describeFailure(failure)))
    },
  }
}
