import { type ReactElement, useEffect, useState } from 'react'
import { lastSession } from '../dsh/view.ts'
import { describeFailure, request } from '../request.ts'
import { useStore } from '../store.ts'
import { Button } from '../ui/Button.tsx'
import { Confirm } from '../ui/Confirm.tsx'
import { useT } from './words.ts'

/** Acts on the workspace of the conversation that was last on screen, and names it so that there is no doubt which. */
export function DeleteData(): ReactElement {
  const t = useT()
  const sessionId = useStore(lastSession)
  const [target, setTarget] = useState<{ sessionId: string; workspace: string }>()
  const [step, setStep] = useState<'idle' | 'asking' | 'deleting' | 'deleted'>('idle')
  const [failure, setFailure] = useState<string>()
  const fail = (error: unknown): void => {
    setStep('idle')
    setFailure(describeFailure(error))
  }

  useEffect(() => {
    if (!sessionId) return
    request<{ workspace: string }>(sessionId, 'GET /data').then(
      ({ workspace }) => setTarget({ sessionId, workspace }),
      (error) => setFailure(describeFailure(error)),
    )
  }, [sessionId])

  const hint = target ? t(step === 'deleted' ? 'data.deleted' : 'data.hint', target) : t('data.noWorkspace')
  return (
    <div className="wb-field">
      <div className="wb-grow">
        <p className="wb-field-head">{t('data')}</p>
        <p className={failure ? 'wb-error' : 'wb-hint'} role="status">
          {failure ?? hint}
        </p>
      </div>
      <Button
        look="danger"
        aria-label={t('data')}
        disabled={!target || step === 'deleting'}
        onClick={() => setStep('asking')}
      >
        {t('data.action')}
      </Button>
      {target && step === 'asking' && (
        <Confirm
          title={t('data.title')}
          action={t('data.action')}
          onClose={() => setStep('idle')}
          onConfirm={() => {
            setStep('deleting')
            setFailure(undefined)
            request(target.sessionId, 'POST /data/delete').then(() => setStep('deleted'), fail)
          }}
        >
          {t('data.warning', target)}
        </Confirm>
      )}
    </div>
  )
}
