import { type ReactElement, useState } from 'react'
import { SETTING_SPECS } from '../../protocol/settings.ts'
import { usePanelState } from '../connection.ts'
import { notifyFailure } from '../notices.ts'
import { request, saveSettings } from '../request.ts'
import { Button } from '../ui/Button.tsx'
import { Divider, useDraggedValue } from '../ui/Divider.tsx'
import { Icon, Spinner } from '../ui/Icon.tsx'
import { RecordingBar } from './RecordingBar.tsx'
import { RunView } from './RunView.tsx'
import { SkillChips } from './SkillChips.tsx'
import { matching } from './source.ts'
import { type Skills, useSkills } from './use-skills.ts'
import { useT } from './words.ts'

const HEIGHT = SETTING_SPECS.panelSkillHeight as { default: number; min: number; max: number }
const FEW_ENOUGH_TO_SCAN = 12

interface ListProps {
  sessionId: string
  state: Skills
  query: string
}

function List({ sessionId, state: { skills, failure, reload, run, recording }, query }: ListProps): ReactElement {
  const t = useT()
  if (failure) {
    return (
      <div className="wb-row">
        <span className="wb-error wb-grow" role="alert">
          {failure}
        </span>
        <Button onClick={reload}>{t('retry')}</Button>
      </div>
    )
  }
  if (!skills) return <Spinner />
  const shown = matching(skills, query)
  if (shown.length === 0) return <p className="wb-hint">{t(skills.length > 0 ? 'noMatch' : 'empty')}</p>
  return <SkillChips sessionId={sessionId} skills={shown} busy={run?.running || recording?.stopped === false} />
}

function Shelf({ sessionId, state }: Omit<ListProps, 'query'>): ReactElement {
  const t = useT()
  const { skills = [], run, recording } = state
  const savedHeight = usePanelState(sessionId, ({ settings }) => settings.panelSkillHeight)
  const [height, setHeight] = useDraggedValue(savedHeight ?? HEIGHT.default)
  const [query, setQuery] = useState('')
  const failed = notifyFailure(sessionId)
  const hasFilter = skills.length > FEW_ENOUGH_TO_SCAN

  return (
    <>
      <Divider
        label={t('resize')}
        value={height}
        min={HEIGHT.min}
        max={HEIGHT.max}
        perPixel={() => -1}
        onChange={setHeight}
        onCommit={(value) => saveSettings({ panelSkillHeight: Math.round(value) }).catch(failed)}
      />
      <section className="wb-skills" style={{ height }} aria-label={t('title')}>
        <header className="wb-row">
          <h3 className="wb-row" title={t('usage')} aria-description={t('usage')}>
            {t('title')}
            <Icon name="info" size={13} />
          </h3>
          <span className="wb-grow" />
          {hasFilter && (
            <input
              className="wb-input"
              type="search"
              aria-label={t('filter')}
              placeholder={t('filter')}
              value={query}
              onChange={(event) => setQuery(event.target.value)}
            />
          )}
          <Button
            look="ghost"
            icon="record"
            disabled={run?.running || recording !== undefined}
            onClick={() => request(sessionId, 'POST /skills/record').catch(failed)}
          >
            {t('record')}
          </Button>
        </header>
        <div className="wb-skills-list">
          <List sessionId={sessionId} state={state} query={hasFilter ? query : ''} />
        </div>
      </section>
    </>
  )
}

/** The foot of the panel: what is running or being recorded and, if `listed`, the workspace's skills. */
export function SkillsSection({ sessionId, listed }: { sessionId: string; listed: boolean }): ReactElement {
  const state = useSkills(sessionId)
  const { skills = [], run, recording } = state
  return (
    <>
      {run && <RunView sessionId={sessionId} run={run} />}
      {recording && <RecordingBar sessionId={sessionId} recording={recording} skills={skills} />}
      {listed && <Shelf sessionId={sessionId} state={state} />}
    </>
  )
}
