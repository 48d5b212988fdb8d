import { type ChangeEvent, type ReactElement, useId } from 'react'
import { SETTING_SPECS, type SettingKey, type SettingSpec } from '../../protocol/settings.ts'
import { Toggle } from '../ui/Button.tsx'
import { type Draft, draftOf, problemOf } from './drafts.ts'
import { has, useT } from './words.ts'

interface FieldProps {
  name: SettingKey
  draft: Draft
  onChange(draft: Draft): void
}

function Control({ id, name, draft, onChange }: FieldProps & { id: string }): ReactElement {
  const t = useT()
  const spec: SettingSpec = SETTING_SPECS[name]
  const described = { id, name, 'aria-describedby': `${id}-hint` }
  if (typeof draft === 'boolean') {
    return (
      <button {...described} type="button" role="switch" aria-checked={draft} onClick={() => onChange(!draft)}>
        <Toggle on={draft} />
      </button>
    )
  }
  const input = {
    ...described,
    className: 'wb-input',
    value: draft,
    spellCheck: false,
    'aria-invalid': problemOf(name, draft) !== undefined,
    onChange: (event: ChangeEvent<{ value: string }>) => onChange(event.target.value),
  }
  if (spec.type === 'list') return <textarea {...input} rows={2} />
  if (spec.type !== 'choice') return <input {...input} inputMode={spec.type === 'number' ? 'decimal' : 'text'} />
  return (
    <select {...input}>
      {spec.choices.map((choice) => {
        const key = `choice.${choice}`
        return (
          <option key={choice} value={choice}>
            {has(key) ? t(key) : choice}
          </option>
        )
      })}
    </select>
  )
}

export function Field(props: FieldProps): ReactElement {
  const { name, draft, onChange } = props
  const t = useT()
  const id = useId()
  const spec: SettingSpec = SETTING_SPECS[name]
  const standard = draftOf(SETTING_SPECS[name].default)
  const problem = problemOf(name, draft)
  return (
    <div className="wb-field" data-type={spec.type}>
      <div className="wb-grow">
        <div className="wb-field-head">
          <label htmlFor={id} title={name}>
            {t(name)}
          </label>
          {spec.needsRestart && <span className="wb-badge">{t('needsRestart')}</span>}
          {draft !== standard && spec.type !== 'boolean' && (
            <button type="button" className="wb-reset" onClick={() => onChange(standard)}>
              {t('reset')}
            </button>
          )}
        </div>
        <p id={`${id}-hint`} className={problem ? 'wb-error' : 'wb-hint'}>
          {problem ?? t(`${name}.hint`)}
        </p>
      </div>
      <Control id={id} {...props} />
    </div>
  )
}
