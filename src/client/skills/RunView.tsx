import { type ReactElement, useEffect, useRef } from 'react'
import { type RowFailure, type RunProgress, ranges, rowsByOutcome } from '../../protocol/skills.ts'
import { notifyFailure } from '../notices.ts'
import { request } from '../request.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Icon, Spinner } from '../ui/Icon.tsx'
import { has, t, useT } from './words.ts'

type StepState = 'done' | 'passed-over' | 'running' | 'failed' | 'waiting'

function stateOf({ finished, passedOver, running, row }: RunProgress, index: number): StepState {
  if (index < finished) return passedOver.includes(index + 1) ? 'passed-over' : 'done'
  if (index > finished || row === 0) return 'waiting'
  return running ? 'running' : 'failed'
}

function Mark({ state }: { state: StepState }): ReactElement {
  return (
    <span className="wb-run-mark" data-state={state}>
      {state === 'running' && <Spinner />}
      {state === 'done' && <Icon name="check" size={14} />}
      {state === 'failed' && <Icon name="warning" size={14} />}
    </span>
  )
}

function Steps({ run }: { run: RunProgress }): ReactElement {
  const list = useRef<HTMLOListElement>(null)
  useEffect(() => {
    const current = list.current?.children[Math.min(run.finished, run.steps.length - 1)]
    current?.scrollIntoView({ block: 'nearest' })
  }, [run.finished, run.steps.length])
  const steps = run.steps.map((text, index) => ({ text, number: index + 1, state: stateOf(run, index) }))
  return (
    <ol ref={list} className="wb-run-steps">
      {steps.map(({ text, number, state }) => (
        <li key={number} className="wb-row" data-state={state} aria-current={state === 'running' && 'step'}>
          <Mark state={state} />
          <span className="wb-ellipsis" title={text}>
            {number}. {text}
          </span>
          {state === 'passed-over' && <span className="wb-run-aside">{t('notNeeded')}</span>}
        </li>
      ))}
    </ol>
  )
}

function failureText({ row, step, code, reason, said }: RowFailure, rowCount: number): string {
  const key = `failure.${code}`
  return t(rowCount > 1 ? 'rowFailedAt' : 'failedAt', { row, step, reason: has(key) ? t(key, { said }) : reason })
}

function Outcome({ run }: { run: RunProgress }): ReactElement {
  const { done, left } = rowsByOutcome(run)
  const hasRows = run.rowCount > 1 && !run.running
  return (
    <div className="wb-run-outcome">
      {hasRows && done.length > 0 && <p className="wb-hint">{t('rowsDone', { rows: ranges(done) })}</p>}
      {hasRows && left.length > 0 && <p className="wb-hint">{t('rowsLeft', { rows: ranges(left) })}</p>}
      {run.failures.map((failure) => (
        <p key={failure.row} className="wb-error" title={failure.reason}>
          {failureText(failure, run.rowCount)}
        </p>
      ))}
      {run.read?.file && <p className="wb-hint">{t('textFile', { file: run.read.file })}</p>}
      {run.read?.text && (
        <pre className="wb-skill-text" title={t('textRead')}>
          {run.read.text}
        </pre>
      )}
    </div>
  )
}

/** A run step by step, and then its result, which stays until it is closed. */
export function RunView({ sessionId, run }: { sessionId: string; run: RunProgress }): ReactElement {
  useT()
  const { skill: name, running, row, rowCount, failures } = run
  const succeeded = failures.length === 0 && row === rowCount
  const ending = succeeded ? 'finished' : 'unfinished'
  const stop = (): unknown => request(sessionId, 'POST /skills/stop').catch(notifyFailure(sessionId))
  return (
    <section className="wb-activity" aria-label={name}>
      <header className="wb-row">
        <Mark state={running ? 'running' : succeeded ? 'done' : 'failed'} />
        <span className="wb-grow wb-ellipsis" role="status">
          {t(running ? 'running' : ending, { name })}
          {running && rowCount > 1 && ` · ${t('rowOf', { row, count: rowCount })}`}
        </span>
        {running ? (
          <Button icon="stop" onClick={stop}>
            {t('stop')}
          </Button>
        ) : (
          <IconButton icon="close" label={t('close')} onClick={stop} />
        )}
      </header>
      {!(succeeded && run.read?.text) && <Steps run={run} />}
      <Outcome run={run} />
    </section>
  )
}
