import type { ReactElement } from 'react'
import type { PanelState } from '../../protocol/stream.ts'
import type { Connection } from '../connection.ts'
import { Button } from '../ui/Button.tsx'
import { Icon, Spinner } from '../ui/Icon.tsx'
import { useT } from '../words.ts'

interface ControlBarProps {
  connection: Connection
  state: PanelState
  working: boolean
  pointing: boolean
}

/** Says who has the browser. It is always there, so that the picture never moves under the person's pointer. */
export function ControlBar({ connection, state, working, pointing }: ControlBarProps): ReactElement {
  const t = useT()
  const { takeover, status } = state
  if (takeover) {
    return (
      <div className="wb-control" data-who="person">
        <Icon name="hand" />
        <p className="wb-grow" role="status">
          {takeover.reason ? t('control.asked', { reason: takeover.reason }) : t('control.person')}
        </p>
        <Button look="primary" onClick={() => connection.send({ type: 'hand-back' })}>
          {t('handBack')}
        </Button>
      </div>
    )
  }
  const idle = status.headless ? 'control.headless' : 'control.idle'
  return (
    <div className="wb-control" data-who={working ? 'model' : 'nobody'}>
      {working && <Spinner />}
      <p className="wb-grow wb-ellipsis" role="status">
        <span className="wb-control-text">{t(pointing ? 'control.pointing' : working ? 'control.model' : idle)}</span>
        <span className="wb-control-keys" aria-hidden="true">
          {t('control.keys')}
        </span>
      </p>
      <Button look={working ? 'primary' : 'ghost'} onClick={() => connection.send({ type: 'take-over' })}>
        {t('takeOver')}
      </Button>
    </div>
  )
}
