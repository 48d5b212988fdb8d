import { type ReactElement, useState } from 'react'
import type { RecordingProgress, SkillSummary } from '../../protocol/skills.ts'
import { notifyFailure } from '../notices.ts'
import { request } from '../request.ts'
import { Button } from '../ui/Button.tsx'
import { SaveForm } from './SaveForm.tsx'
import { useT } from './words.ts'

interface RecordingBarProps {
  sessionId: string
  recording: RecordingProgress
  skills: SkillSummary[]
}

/** Keeps one height while recording, so that the picture does not move under the person's pointer. */
export function RecordingBar({ sessionId, recording, skills }: RecordingBarProps): ReactElement {
  const t = useT()
  const [saving, setSaving] = useState(false)
  const { stopped, steps } = recording
  const failed = notifyFailure(sessionId)
  const finish = (): unknown => request(sessionId, 'POST /skills/record/stop').then(() => setSaving(true), failed)
  return (
    <section className="wb-activity" aria-label={t('record')}>
      <header className="wb-row">
        <span className="wb-recording-dot" data-on={!stopped} />
        <span className="wb-grow wb-ellipsis">{t(stopped ? 'recorded' : 'recording')}</span>
        <Button look="ghost" onClick={() => request(sessionId, 'POST /skills/record/discard').catch(failed)}>
          {t('discard')}
        </Button>
        <Button look="primary" onClick={finish}>
          {t(stopped ? 'saveMenu' : 'finish')}
        </Button>
      </header>
      <p className="wb-hint wb-ellipsis" role="status">
        {[t('stepCount', { count: steps.length }), steps.at(-1)?.text].filter(Boolean).join(' · ')}
      </p>
      {saving && stopped && (
        <SaveForm sessionId={sessionId} recording={recording} skills={skills} onClose={() => setSaving(false)} />
      )}
    </section>
  )
}
