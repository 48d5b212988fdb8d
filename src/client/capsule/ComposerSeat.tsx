import { type ReactElement, useEffect } from 'react'
import { useActivity } from '../activity.ts'
import { useHostMessages, usePanelState } from '../connection.ts'
import { composerActions } from '../dsh/composer.ts'
import type { SessionSlotProps } from '../dsh/types.ts'
import { currentSession, lastSession, openPanel } from '../dsh/view.ts'
import { Capsule } from './Capsule.tsx'

/** Mounted with the composer of the conversation on screen. It listens for the host even with the capsule off. */
export function ComposerSeat({ sessionId, inputActions }: SessionSlotProps): ReactElement | null {
  const enabled = usePanelState(sessionId, (state) => state.settings.capsuleEnabled)
  const working = useActivity(sessionId) !== undefined
  useHostMessages(sessionId, (message) => message.type === 'open-panel' && openPanel(sessionId))
  useEffect(() => {
    composerActions.set(sessionId, inputActions)
    return () => void composerActions.delete(sessionId)
  }, [sessionId, inputActions])
  useEffect(() => {
    currentSession.set(sessionId)
    lastSession.set(sessionId)
    return () => {
      if (currentSession.get() === sessionId) currentSession.set(undefined)
    }
  }, [sessionId])
  return enabled === false ? null : <Capsule key={sessionId} sessionId={sessionId} working={working} />
}
