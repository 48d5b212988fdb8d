import { type ReactElement, useState } from 'react'
import type { PanelState } from '../../protocol/stream.ts'
import { browserActions } from '../browser-actions.ts'
import { copyText } from '../clipboard.ts'
import { connectionOf } from '../connection.ts'
import { openPanel } from '../dsh/view.ts'
import { Confirm } from '../ui/Confirm.tsx'
import { Menu } from '../ui/Menu.tsx'
import { Popover } from '../ui/Popover.tsx'
import { useT } from '../words.ts'
import { Problem } from './Problem.tsx'

export type Confirmable = 'stop' | 'disconnect' | 'crossOrigin'

interface CapsuleMenuProps {
  sessionId: string
  /** `undefined` while the stream is down. */
  state: PanelState | undefined
  anchor: Element
  onClose(): void
  onAsk(what: Confirmable): void
}

export function CapsuleMenu({ sessionId, state, anchor, onClose, onAsk }: CapsuleMenuProps): ReactElement {
  const t = useT()
  const [copied, setCopied] = useState(false)
  const frame = { anchor, onClose, label: t('name') }
  if (!state) {
    return (
      <Popover {...frame}>
        <p className="wb-popover-body">{t('reconnecting')}</p>
      </Popover>
    )
  }

  const { status, settings } = state
  const { endpoint } = status
  const actions = browserActions(sessionId)
  const running = status.state === 'running'
  const ending = status.attached ? 'disconnect' : 'stop'
  return (
    <Menu
      {...frame}
      items={[
        !running && {
          label: t(status.state === 'failed' ? 'retry' : 'start'),
          icon: 'play',
          disabled: status.state === 'starting' || status.state === 'stopping',
          run: actions.start,
        },
        state.takeover !== null && {
          label: t('handBack'),
          icon: 'hand',
          run: () => connectionOf(sessionId).send({ type: 'hand-back' }),
        },
        { label: t('openView'), icon: 'panel', run: () => openPanel(sessionId) },
        running && {
          label: t(copied ? 'copied' : 'copyEndpoint'),
          icon: copied ? 'check' : 'copy',
          stays: true,
          run: () => setCopied(copyText(endpoint ?? '')),
        },
        {
          label: t('crossOrigin'),
          icon: 'shield',
          checked: settings.chromeCrossOrigin,
          run: () =>
            settings.chromeCrossOrigin ? actions.reconfigure({ chromeCrossOrigin: false }) : onAsk('crossOrigin'),
        },
        running && { label: t(`${ending}.action`), icon: 'stop', danger: true, run: () => onAsk(ending) },
      ]}
    >
      <div className="wb-popover-body wb-capsule-head wb-stack">
        <div>
          <h2 className="wb-title">{t('name')}</h2>
          <p className="wb-hint">
            {running ? t(status.headless ? 'about.headless' : 'about.running') : t('about.stopped')}
          </p>
        </div>
        {status.problem && <Problem sessionId={sessionId} problem={status.problem} path={settings.chromePath} />}
        {status.restartNeeded && <p className="wb-hint wb-caution">{t('restartNeeded')}</p>}
        {settings.chromeCrossOrigin && <p className="wb-hint wb-caution">{t('crossOrigin.on')}</p>}
      </div>
    </Menu>
  )
}

export function CapsuleConfirm(props: { sessionId: string; what: Confirmable; onClose(): void }): ReactElement {
  const { sessionId, what, onClose } = props
  const t = useT()
  const actions = browserActions(sessionId)
  return (
    <Confirm
      title={t(`${what}.title`)}
      action={t(`${what}.action`)}
      onClose={onClose}
      onConfirm={what === 'crossOrigin' ? () => actions.reconfigure({ chromeCrossOrigin: true }) : actions.stop}
    >
      {t(`${what}.warning`)}
    </Confirm>
  )
}
