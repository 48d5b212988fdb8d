import type { ReactElement } from 'react'
import type { PanelState } from '../../protocol/stream.ts'
import type { Activity } from '../activity.ts'
import type { Connection } from '../connection.ts'
import { Button } from '../ui/Button.tsx'
import { Icon, Spinner } from '../ui/Icon.tsx'
import { useT } from '../words.ts'

interface ControlBarProps {
  connection: Connection
  state: PanelState
  activity: Activity
  pointing: boolean
}

/** Says who has the browser. It is always there, so that the picture never moves under the person's pointer. */
export function ControlBar({ connection, state, activity, pointing }: ControlBarProps): ReactElement {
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
  const idle = status.headless ? 'headless' : 'idle'
  return (
    <div className="wb-control" data-who={activity ? 'model' : 'nobody'}>
      {activity && <Spinner />}
      <p className="wb-grow wb-ellipsis" role="status">
        <span className="wb-control-text">{t(`control.${pointing ? 'pointing' : (activity ?? idle)}`)}</span>
        <span className="wb-control-keys" aria-hidden="true">
          {t('control.keys')}
        </span>
      </p>
      <Button look={activity ? 'primary' : 'ghost'} onClick={() => connection.send({ type: 'take-over' })}>
        {t('takeOver')}
      </Button>
    </div>
  )
}
