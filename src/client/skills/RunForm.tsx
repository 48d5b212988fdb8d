import { type ReactElement, useState } from 'react'
import { MAX_ROWS, type ParamValues, type SkillSummary } from '../../protocol/skills.ts'
import { request } from '../request.ts'
import { Button } from '../ui/Button.tsx'
import { Field, FormModal } from './FormModal.tsx'
import { readPastedRows } from './pasted-rows.ts'
import { useT } from './words.ts'

interface RunFormProps {
  sessionId: string
  skill: SkillSummary
  onClose(): void
}

export function RunForm({ sessionId, skill: { name, params, stepCount }, onClose }: RunFormProps): ReactElement {
  const t = useT()
  const [typed, setTyped] = useState(new Map<string, string>())
  const [pasted, setPasted] = useState<string>()
  const names = params.map((param) => param.name)
  const values: ParamValues = Object.fromEntries(
    params.map((param) => [param.name, typed.get(param.name) ?? param.example ?? '']),
  )
  const { rows, misfit } = pasted === undefined ? { rows: [values], misfit: undefined } : readPastedRows(pasted, names)
  const switchMode = (
    <Button look="ghost" onClick={() => setPasted(pasted === undefined ? '' : undefined)}>
      {t(pasted === undefined ? 'manyRows' : 'oneRow')}
    </Button>
  )

  return (
    <FormModal
      title={t('runTitle', { name })}
      action={rows.length > 1 ? t('runRows', { count: rows.length }) : t('run')}
      ready={rows.length > 0 && !misfit}
      aside={params.length > 0 && switchMode}
      submit={() => request(sessionId, 'POST /skills/run', { name, rows })}
      onClose={onClose}
    >
      <p className="wb-hint">{t('runHint', { count: stepCount })}</p>
      {pasted === undefined ? (
        params.map((param) => (
          <Field
            key={param.name}
            label={param.name}
            value={values[param.name] ?? ''}
            rows={param.example?.includes('\n') ? 4 : 1}
            onChange={(value) => setTyped(new Map(typed).set(param.name, value))}
          />
        ))
      ) : (
        <>
          <Field label={t('rowsLabel')} value={pasted} rows={8} onChange={setPasted} />
          <p className={misfit ? 'wb-error' : 'wb-hint'}>
            {misfit ? t(`misfit.${misfit.kind}`, misfit) : t('rowsHint', { names: names.join(', '), most: MAX_ROWS })}
          </p>
          {rows[0] && !misfit && (
            <p className="wb-hint wb-ellipsis">
              {t('firstRow', { values: names.map((each) => `${each} = ${rows[0]?.[each]}`).join(', ') })}
            </p>
          )}
        </>
      )}
    </FormModal>
  )
}
