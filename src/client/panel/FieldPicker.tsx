import { Fragment, type ReactElement, useState } from 'react'
import type { Picker } from '../../protocol/stream.ts'
import type { Connection } from '../connection.ts'
import { Button } from '../ui/Button.tsx'
import { Icon } from '../ui/Icon.tsx'
import { moveFocusByArrows } from '../ui/Menu.tsx'
import { Popover } from '../ui/Popover.tsx'
import { useT } from '../words.ts'
import { placeOver } from './Surface.tsx'
import type { Drawn } from './use-picture.ts'

/** A longer list gets a box to filter it. */
const SHORT_LIST = 12

interface ChoiceProps<Kind> {
  picker: Extract<Picker, { kind: Kind }>
  choose(value: string): void
}

function OptionList({ picker, choose }: ChoiceProps<'list'>): ReactElement {
  const t = useT()
  const [filter, setFilter] = useState('')
  const options = picker.options
    .map((option, index) => ({ ...option, index }))
    .filter(({ label }) => label.toLowerCase().includes(filter.toLowerCase()))
  return (
    <>
      {picker.options.length > SHORT_LIST && (
        <input
          className="wb-input"
          aria-label={t('picker.filter')}
          placeholder={t('picker.filter')}
          data-first
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
        />
      )}
      <div className="wb-options" role="listbox" aria-label={t('picker')}>
        {options.map(({ label, group, disabled, index }, position) => (
          <Fragment key={index}>
            {group && group !== options[position - 1]?.group && <p className="wb-hint wb-popover-body">{group}</p>}
            <button
              type="button"
              role="option"
              className="wb-menu-item"
              aria-selected={index === picker.selected}
              data-first={(index === picker.selected && !disabled) || undefined}
              disabled={disabled}
              onClick={() => choose(String(index))}
            >
              <span className="wb-grow wb-ellipsis">{label}</span>
              {index === picker.selected && <Icon name="check" />}
            </button>
          </Fragment>
        ))}
        {options.length === 0 && <p className="wb-hint wb-popover-body">{t('picker.none')}</p>}
      </div>
    </>
  )
}

function ValueField({ picker, choose }: ChoiceProps<'value'>): ReactElement {
  const t = useT()
  const [value, setValue] = useState(picker.value)
  const { inputType, min, max, step } = picker
  return (
    <form
      className="wb-popover-body wb-stack"
      onSubmit={(event) => {
        event.preventDefault()
        choose(value)
      }}
    >
      <input
        className="wb-input"
        aria-label={t('picker.value')}
        {...{ type: inputType, min, max, step, value }}
        onChange={(event) => setValue(event.target.value)}
      />
      <div className="wb-actions">
        {inputType !== 'color' && <Button onClick={() => choose('')}>{t('picker.clear')}</Button>}
        <Button type="submit" look="primary">
          {t('ok')}
        </Button>
      </div>
    </form>
  )
}

interface FieldPickerProps {
  connection: Connection
  drawn: Drawn
  picker: Exclude<Picker, { kind: 'files' }>
  onChosen(): void
}

/** Stands in for the pop-up of a list, a date or a colour, beside the field in the picture. */
export function FieldPicker({ connection, drawn, picker, onChosen }: FieldPickerProps): ReactElement {
  const t = useT()
  const [anchor, setAnchor] = useState<Element | null>(null)
  const choose = (value: string): void => {
    connection.send({ type: 'choose', tab: drawn.tab, value })
    onChosen()
  }
  return (
    <div ref={setAnchor} className="wb-mark" style={placeOver(picker.box, drawn)}>
      {anchor && (
        <Popover
          anchor={anchor}
          label={t('picker')}
          onClose={() => connection.send({ type: 'dismiss-picker' })}
          onKeyDown={picker.kind === 'list' ? moveFocusByArrows : undefined}
        >
          {picker.kind === 'list' ? <OptionList {...{ picker, choose }} /> : <ValueField {...{ picker, choose }} />}
        </Popover>
      )}
    </div>
  )
}
