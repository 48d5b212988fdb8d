import { useEffect } from 'react'
import { usePanelState } from './connection.ts'
import { sessionList } from './dsh/services.ts'
import { useStore } from './store.ts'

const usedBrowserThisTurn = new Set<string>()

/** True from a turn's first browser step to its end, so the time that the model spends thinking counts too. */
export function useModelIsWorking(sessionId: string): boolean {
  const busy = usePanelState(sessionId, (state) => state.busy) ?? false
  const running = useStore(sessionList).byId[sessionId]?.running ?? false
  useEffect(() => {
    if (!running) usedBrowserThisTurn.delete(sessionId)
    else if (busy) usedBrowserThisTurn.add(sessionId)
  }, [sessionId, busy, running])
  return busy || (running && usedBrowserThisTurn.has(sessionId))
}
