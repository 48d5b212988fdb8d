import { type ReactElement, useState } from 'react'
import { useConnection } from '../connection.ts'
import { useStore } from '../store.ts'
import { Icon } from '../ui/Icon.tsx'
import { useT } from '../words.ts'
import { CapsuleConfirm, CapsuleMenu, type Confirmable } from './CapsuleMenu.tsx'

export function Capsule({ sessionId, working }: { sessionId: string; working: boolean }): ReactElement | null {
  const t = useT()
  const connection = useConnection(sessionId)
  const state = useStore(connection.state)
  const lost = useStore(connection.link) === 'lost'
  const [anchor, setAnchor] = useState<Element>()
  const [confirming, setConfirming] = useState<Confirmable>()
  if (!state && !lost) return null

  const phase = state && !lost ? state.status.state : 'offline'
  const port = phase === 'running' && state?.settings.capsuleShowPort ? state.status.port : undefined
  const label = phase === 'running' && state?.takeover ? t('state.taken') : t(`state.${phase}`)
  return (
    <>
      <button
        type="button"
        className="wb-root wb-capsule"
        aria-label={`${t('name')}: ${label}${port ? ` ${port}` : ''}`}
        aria-haspopup="dialog"
        aria-expanded={anchor !== undefined}
        title={t('name')}
        data-working={working}
        onClick={(event) => setAnchor(anchor ? undefined : event.currentTarget)}
      >
        <Icon name="globe" size={14} />
        <span className="wb-capsule-label">{label}</span>
        {port && <span className="wb-capsule-port">{port}</span>}
        <span className="wb-dot" data-state={state?.takeover ? 'taken' : phase} />
      </button>
      {anchor && (
        <CapsuleMenu
          sessionId={sessionId}
          state={lost ? undefined : state}
          anchor={anchor}
          onClose={() => setAnchor(undefined)}
          onAsk={setConfirming}
        />
      )}
      {confirming && (
        <CapsuleConfirm sessionId={sessionId} what={confirming} onClose={() => setConfirming(undefined)} />
      )}
    </>
  )
}
