import { type ReactElement, useState } from 'react'
import { type RecordingProgress, type SkillSummary, skillNameKey } from '../../protocol/skills.ts'
import { request } from '../request.ts'
import { Field, FormModal } from './FormModal.tsx'
import { useT } from './words.ts'

interface SaveFormProps {
  sessionId: string
  recording: RecordingProgress
  skills: SkillSummary[]
  onClose(): void
}

/** Names a recording, drops stray steps and marks which values are parameters. */
export function SaveForm({
  sessionId,
  recording: { steps, candidates },
  skills,
  onClose,
}: SaveFormProps): ReactElement {
  const t = useT()
  const [name, setName] = useState('')
  const [description, setDescription] = useState('')
  const [without, setWithout] = useState(() => steps.filter((step) => !step.replayable).map((step) => step.number))
  const [choices, setChoices] = useState(() => candidates.map((candidate) => ({ ...candidate, marked: false })))

  const change = (value: string, patch: { name?: string; marked: boolean }): void =>
    setChoices(choices.map((choice) => (choice.value === value ? { ...choice, ...patch } : choice)))
  const toggleStep = (number: number): void =>
    setWithout(without.includes(number) ? without.filter((each) => each !== number) : [...without, number])
  const marked = choices.filter((choice) => choice.marked)
  const params = Object.fromEntries(marked.map((choice) => [choice.name.trim(), choice.value]))
  const namesClash = Object.keys(params).length < marked.length
  const replaces = skills.some((skill) => skillNameKey(skill.name) === skillNameKey(name))

  return (
    <FormModal
      title={t('saveTitle')}
      action={t(replaces ? 'replace' : 'save')}
      ready={name.trim() !== '' && without.length < steps.length && !namesClash}
      submit={() => request(sessionId, 'POST /skills/record/save', { name, description, params, without })}
      onClose={onClose}
    >
      <Field label={t('name')} value={name} onChange={setName} />
      {replaces && <p className="wb-error">{t('replaces')}</p>}
      <Field label={t('description')} value={description} onChange={setDescription} />
      <fieldset>
        <legend className="wb-hint">{t('steps')}</legend>
        {steps.map(({ number, text, replayable }) => (
          <label key={number} className="wb-row" title={text}>
            <input
              type="checkbox"
              checked={!without.includes(number)}
              disabled={!replayable}
              onChange={() => toggleStep(number)}
            />
            <span className="wb-ellipsis">{text}</span>
            {!replayable && <span className="wb-error wb-run-aside">{t('unreplayable')}</span>}
          </label>
        ))}
      </fieldset>
      {choices.length > 0 && (
        <fieldset>
          <legend className="wb-hint">{t('params')}</legend>
          {choices.map(({ value, name, marked }) => (
            <div key={value} className="wb-row">
              <label className="wb-row wb-grow" title={value}>
                <input type="checkbox" checked={marked} onChange={() => change(value, { marked: !marked })} />
                <span className="wb-ellipsis">{value}</span>
              </label>
              <input
                className="wb-input"
                aria-label={t('paramName', { value })}
                value={name}
                onChange={(event) => change(value, { name: event.target.value, marked: true })}
              />
            </div>
          ))}
        </fieldset>
      )}
      {namesClash && <p className="wb-error">{t('sameNames')}</p>}
    </FormModal>
  )
}
