import { type ReactElement, useEffect, useState } from 'react'
import { SETTING_KEYS, SETTING_SPECS, type SettingKey, type Settings } from '../../protocol/settings.ts'
import { describeFailure, request, saveSettings } from '../request.ts'
import { Button } from '../ui/Button.tsx'
import { DeleteData } from './DeleteData.tsx'
import { type Draft, draftOf, parseDraft, problemOf } from './drafts.ts'
import { Field } from './Field.tsx'
import { useT } from './words.ts'

const GROUPS = [...new Set(SETTING_KEYS.map((key) => SETTING_SPECS[key].group))]

/** Every setting. It talks only to the plugin's own route, so it is the same on every DSH. */
export function SettingsForm(): ReactElement {
  const t = useT()
  const [saved, setSaved] = useState<Settings>()
  const [drafts, setDrafts] = useState<Partial<Record<SettingKey, Draft>>>({})
  const [outcome, setOutcome] = useState<'saving' | 'saved' | 'savedRestart'>()
  const [failure, setFailure] = useState<string>()
  const fail = (error: unknown): void => {
    setOutcome(undefined)
    setFailure(describeFailure(error))
  }
  const load = (): void => {
    setFailure(undefined)
    request<Settings>(undefined, 'GET /settings').then(setSaved, (error) => setFailure(describeFailure(error)))
  }
  useEffect(load, [])

  if (!saved) {
    return (
      <div className="wb-root wb-field">
        <p className={failure ? 'wb-error wb-grow' : 'wb-hint'}>{failure ?? t('loading')}</p>
        {failure && <Button onClick={load}>{t('retry')}</Button>}
      </div>
    )
  }

  const draftAt = (key: SettingKey): Draft => drafts[key] ?? draftOf(saved[key])
  const changed = SETTING_KEYS.filter((key) => draftAt(key) !== draftOf(saved[key]))
  const invalid = changed.find((key) => problemOf(key, draftAt(key)))
  const obstacle = invalid ? t('invalid', { label: t(invalid) }) : failure
  const canSave = changed.length > 0 && outcome !== 'saving' && !invalid
  const save = async (): Promise<void> => {
    setOutcome('saving')
    setFailure(undefined)
    setSaved(await saveSettings(Object.fromEntries(changed.map((key) => [key, parseDraft(key, draftAt(key))]))))
    setDrafts({})
    setOutcome(changed.some((key) => SETTING_SPECS[key].needsRestart) ? 'savedRestart' : 'saved')
  }

  return (
    <div className="wb-root wb-settings">
      {GROUPS.map((group) => (
        <fieldset key={group} disabled={outcome === 'saving'}>
          <legend>{t(`group.${group}`)}</legend>
          {SETTING_KEYS.filter((key) => SETTING_SPECS[key].group === group).map((key) => (
            <Field
              key={key}
              name={key}
              draft={draftAt(key)}
              onChange={(draft) => setDrafts({ ...drafts, [key]: draft })}
            />
          ))}
        </fieldset>
      ))}
      <DeleteData />
      <div className="wb-actions wb-settings-foot" data-floats={changed.length > 0}>
        <p className={obstacle ? 'wb-error wb-grow' : 'wb-hint wb-grow'} role="status">
          {obstacle ?? (outcome && outcome !== 'saving' && changed.length === 0 && t(outcome))}
        </p>
        <Button disabled={changed.length === 0} onClick={() => setDrafts({})}>
          {t('discard')}
        </Button>
        <Button look="primary" disabled={!canSave} onClick={() => save().catch(fail)}>
          {t('save')}
        </Button>
      </div>
    </div>
  )
}
