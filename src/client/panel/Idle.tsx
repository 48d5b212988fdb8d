import type { ReactElement, ReactNode } from 'react'
import type { PanelState } from '../../protocol/stream.ts'
import { browserActions } from '../browser-actions.ts'
import { Problem } from '../capsule/Problem.tsx'
import { Button } from '../ui/Button.tsx'
import { Icon, Spinner } from '../ui/Icon.tsx'
import { useT } from '../words.ts'

interface IdleProps {
  sessionId: string
  state: PanelState | undefined
  /** Buttons for the end of the top bar. */
  children: ReactNode
}

/** The panel while the browser is not running. */
export function Idle({ sessionId, state, children }: IdleProps): ReactElement {
  const t = useT()
  const phase = state?.status.state ?? 'connecting'
  const problem = state?.status.problem
  return (
    <>
      <header className="wb-toolbar">
        <h2 className="wb-title wb-grow">{t('name')}</h2>
        {children}
      </header>
      {state && (phase === 'stopped' || phase === 'failed') ? (
        <div className="wb-empty">
          <Icon name="globe" size={36} />
          {problem ? (
            <Problem sessionId={sessionId} problem={problem} path={state.settings.chromePath} />
          ) : (
            <div>
              <h3 className="wb-title">{t('idle.title')}</h3>
              <p className="wb-hint">{t('about.stopped')}</p>
            </div>
          )}
          <Button look="primary" icon="play" onClick={browserActions(sessionId).start}>
            {t(phase === 'failed' ? 'retry' : 'start')}
          </Button>
        </div>
      ) : (
        <div className="wb-empty">
          <p className="wb-row wb-hint">
            <Spinner /> {t(`state.${phase}`)}
          </p>
        </div>
      )}
    </>
  )
}
