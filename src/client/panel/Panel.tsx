import { type ReactElement, useState, useSyncExternalStore } from 'react'
import { createPortal } from 'react-dom'
import type { PanelState } from '../../protocol/stream.ts'
import { useConnection, useHostMessages } from '../connection.ts'
import { notice, notify } from '../notices.ts'
import { describeFailure } from '../request.ts'
import { SkillsSection } from '../skills/index.tsx'
import { useStore } from '../store.ts'
import { IconButton } from '../ui/Button.tsx'
import { Spinner } from '../ui/Icon.tsx'
import { useT } from '../words.ts'
import { BrowserView } from './BrowserView.tsx'
import { Idle } from './Idle.tsx'
import { Questions } from './Questions.tsx'

interface PanelProps {
  sessionId: string
  /** False while the host keeps the panel mounted but out of sight. */
  visible: boolean
  /** Absent where the host draws the frame and its close button. */
  onClose?(): void
}

function followVisibility(listener: () => void): () => void {
  document.addEventListener('visibilitychange', listener)
  return () => document.removeEventListener('visibilitychange', listener)
}

function isRunning(state: PanelState | undefined): state is PanelState {
  return state?.status.state === 'running'
}

/** One conversation's view of its workspace's browser. */
export function Panel({ sessionId, visible, onClose }: PanelProps): ReactElement {
  const t = useT()
  const connection = useConnection(sessionId)
  const state = useStore(connection.state)
  const link = useStore(connection.link)
  const shownNotice = useStore(notice)
  const pageVisible = useSyncExternalStore(followVisibility, () => document.visibilityState === 'visible')
  const [wantsLarge, setWantsLarge] = useState(false)
  const enlarged = wantsLarge && visible && isRunning(state)
  useHostMessages(sessionId, (message) => message.type === 'refused' && notify(sessionId, describeFailure(message)))

  const closeButton = onClose && !enlarged && <IconButton icon="close" label={t('closePanel')} onClick={onClose} />
  const panel = (
    <section className="wb-root wb-panel" aria-label={t('name')} data-enlarged={enlarged}>
      {/* A question lies over this part alone, so that a running skill can still be stopped. */}
      <div className="wb-browser">
        {isRunning(state) ? (
          <BrowserView
            connection={connection}
            state={state}
            watching={visible && pageVisible && link === 'open'}
            enlarged={enlarged}
          >
            <IconButton
              icon={enlarged ? 'shrink' : 'enlarge'}
              label={t(enlarged ? 'shrink' : 'enlarge')}
              onClick={() => setWantsLarge(!enlarged)}
            />
            {closeButton}
          </BrowserView>
        ) : (
          <Idle sessionId={sessionId} state={state}>
            {closeButton}
          </Idle>
        )}
        {state && <Questions connection={connection} questions={state.questions} />}
      </div>
      <SkillsSection key={sessionId} sessionId={sessionId} listed={!enlarged} />
      <div className="wb-toasts" role="status">
        {link === 'lost' && (
          <p className="wb-row">
            <Spinner /> {t('reconnecting')}
          </p>
        )}
        {shownNotice?.sessionId === sessionId && <p>{shownNotice.text}</p>}
      </div>
    </section>
  )
  return enlarged ? createPortal(panel, document.body) : panel
}
