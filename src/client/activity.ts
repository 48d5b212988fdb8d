import { useEffect } from 'react'
import { usePanelState } from './connection.ts'
import { sessionList } from './dsh/services.ts'
import { useStore } from './store.ts'

const usedBrowserThisTurn = new Set<string>()

export type Activity = 'model' | 'skill' | undefined

/** Who is working in the browser. A model is from a turn's first browser step to its end, thinking included. */
export function useActivity(sessionId: string): Activity {
  const busy = usePanelState(sessionId, (state) => state.busy) ?? false
  const running = useStore(sessionList).byId[sessionId]?.running ?? false
  useEffect(() => {
    if (!running) usedBrowserThisTurn.delete(sessionId)
    else if (busy) usedBrowserThisTurn.add(sessionId)
  }, [sessionId, busy, running])
  if (!running) return busy ? 'skill' : undefined
  return busy || usedBrowserThisTurn.has(sessionId) ? 'model' : undefined
}
