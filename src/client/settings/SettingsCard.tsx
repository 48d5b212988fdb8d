import { type ReactElement, useState } from 'react'
import { Icon } from '../ui/Icon.tsx'
import { t as common } from '../words.ts'
import { SettingsForm } from './SettingsForm.tsx'
import { useT } from './words.ts'

/** The form inside a card that folds, for hosts that list all plugins' settings on one page. */
export function SettingsCard(): ReactElement {
  const t = useT()
  /** Once shown, the form stays mounted, so that folding the card does not lose edits. */
  const [open, setOpen] = useState<boolean>()
  return (
    <li className="wb-root wb-card" data-open={open}>
      <button type="button" className="wb-card-head" aria-expanded={open === true} onClick={() => setOpen(!open)}>
        <span className="wb-grow">
          <strong>{common('name')}</strong>
          {t('description')}
        </span>
        <Icon name="chevron" />
      </button>
      <div className="wb-card-body" hidden={!open}>
        {open !== undefined && <SettingsForm />}
      </div>
    </li>
  )
}
