import type { KeyboardEvent, ReactElement, ReactNode } from 'react'
import { Toggle } from './Button.tsx'
import { Icon, type IconName } from './Icon.tsx'
import { type Anchor, Popover } from './Popover.tsx'

export interface MenuItem {
  label: string
  icon?: IconName
  danger?: boolean
  disabled?: boolean
  /** Makes it a switch. */
  checked?: boolean
  /** The menu stays open, to show what came of it. */
  stays?: boolean
  run(): void
}

interface MenuProps {
  anchor: Anchor
  label: string
  items: (MenuItem | false | undefined)[]
  onClose(): void
  /** Shown above the items. */
  children?: ReactNode
}

/** Arrow keys, Home and End move the focus among the enabled buttons inside the element that has this handler. */
export function moveFocusByArrows(event: KeyboardEvent<HTMLElement>): void {
  const buttons = [...event.currentTarget.querySelectorAll<HTMLElement>('button:enabled')]
  const at = buttons.indexOf(event.target as HTMLElement)
  const moves: Record<string, number> = { ArrowDown: at + 1, ArrowUp: Math.max(at, 0) - 1 }
  const to = (event.target instanceof HTMLInputElement ? moves : { ...moves, Home: 0, End: -1 })[event.key]
  if (to === undefined || event.nativeEvent.isComposing) return
  event.preventDefault()
  buttons.at(to % buttons.length)?.focus()
}

export function Menu({ anchor, label, items, onClose, children }: MenuProps): ReactElement {
  const row = ({ label, icon, danger, disabled, checked, stays, run }: MenuItem, index: number): ReactElement => (
    <button
      key={index}
      type="button"
      className="wb-menu-item"
      data-danger={danger}
      disabled={disabled}
      {...(checked === undefined ? { role: 'menuitem' } : { role: 'menuitemcheckbox', 'aria-checked': checked })}
      onClick={() => {
        if (!stays) onClose()
        run()
      }}
    >
      {icon && <Icon name={icon} />}
      <span className="wb-grow wb-ellipsis">{label}</span>
      {checked !== undefined && <Toggle on={checked} />}
    </button>
  )
  return (
    <Popover anchor={anchor} label={label} onClose={onClose} onKeyDown={moveFocusByArrows}>
      {children}
      <div role="menu" aria-label={label}>
        {items.map((item, index) => item && row(item, index))}
      </div>
    </Popover>
  )
}
