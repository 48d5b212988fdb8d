import { type ReactElement, useState } from 'react'
import type { BrowserProblem } from '../../protocol/status.ts'
import { browserActions } from '../browser-actions.ts'
import { language } from '../i18n.ts'
import { describeFailure, saveSettings } from '../request.ts'
import { Button } from '../ui/Button.tsx'
import { has, useT } from '../words.ts'

const DOWNLOADABLE = ['chrome-not-installed', 'chrome-version-unsupported']

interface ProblemProps {
  sessionId: string
  problem: BrowserProblem
  /** The `chromePath` setting. */
  path: string
}

/** Why the browser cannot start, with the ways to put it right. */
export function Problem({ sessionId, problem, path }: ProblemProps): ReactElement {
  const t = useT()
  const [draft, setDraft] = useState<string>()
  const [checking, setChecking] = useState(false)
  const [failure, setFailure] = useState<string>()
  const titleKey = `problem.${problem.code}`
  const adviceKey = `${titleKey}.advice`
  // The host's message is English: what was seen, then what to do. Where we have our own advice, it replaces the second.
  const message = problem.message.replace(`${problem.code}: `, '')
  const english = has(adviceKey) ? message.replace(/\. [A-Z].*/s, '.') : message
  // The message names the ones that are too old, and choosing one would not help.
  const candidates = problem.code === 'chrome-version-unsupported' ? [] : problem.candidates

  const check = (first?: Promise<unknown>): void => {
    setChecking(true)
    setFailure(undefined)
    Promise.resolve(first)
      .then(browserActions(sessionId).checkAgain)
      .catch((error) => setFailure(describeFailure(error)))
      .finally(() => setChecking(false))
  }
  const choose = (chromePath: string): void => {
    setDraft(undefined)
    check(saveSettings({ chromePath }))
  }

  return (
    <div className="wb-problem wb-stack" role="alert">
      <div>
        <h3>{t(has(titleKey) ? titleKey : 'problem.chrome-launch-failed')}</h3>
        {has(adviceKey) && <p>{t(adviceKey)}</p>}
        <p className="wb-hint">{(language.get() === 'zh' && problem.chinese) || english}</p>
      </div>
      {candidates.map((candidate) => (
        <button key={candidate.path} type="button" className="wb-candidate" onClick={() => choose(candidate.path)}>
          {candidate.brand} {candidate.version}
          <span className="wb-hint">{candidate.path}</span>
        </button>
      ))}
      {draft !== undefined && (
        <form
          className="wb-row"
          onSubmit={(event) => {
            event.preventDefault()
            choose(draft.trim())
          }}
        >
          <input
            className="wb-input"
            aria-label={t('problem.path')}
            placeholder={t('problem.path')}
            value={draft}
            // biome-ignore lint/a11y/noAutofocus: it appears because the person asked to type a path
            autoFocus
            onChange={(event) => setDraft(event.target.value)}
          />
          <Button type="submit">{t('save')}</Button>
        </form>
      )}
      {failure && <p className="wb-error">{failure}</p>}
      <div className="wb-actions">
        {DOWNLOADABLE.includes(problem.code) && (
          <a className="wb-button" data-look="outline" href={t('problem.downloadUrl')} target="_blank" rel="noreferrer">
            {t('problem.download')}
          </a>
        )}
        {draft === undefined && <Button onClick={() => setDraft(path)}>{t('problem.choosePath')}</Button>}
        <Button disabled={checking} onClick={() => check()}>
          {t('problem.checkAgain')}
        </Button>
      </div>
    </div>
  )
}
