import type { ButtonHTMLAttributes, ReactElement } from 'react'
import { Icon, type IconName } from './Icon.tsx'

type NativeProps = ButtonHTMLAttributes<HTMLButtonElement>

interface ButtonProps extends NativeProps {
  look?: 'primary' | 'outline' | 'ghost' | 'danger'
  icon?: IconName
}

export function Button({ look = 'outline', icon, children, ...native }: ButtonProps): ReactElement {
  return (
    <button type="button" className="wb-button" data-look={look} {...native}>
      {icon && <Icon name={icon} size={14} />}
      {children}
    </button>
  )
}

export function IconButton({ icon, label, ...native }: NativeProps & { icon: IconName; label: string }): ReactElement {
  return (
    <button type="button" className="wb-icon-button" aria-label={label} title={label} {...native}>
      <Icon name={icon} />
    </button>
  )
}

/** Only the drawing: the control around it carries the role and the state. */
export function Toggle({ on }: { on: boolean }): ReactElement {
  return <span className="wb-toggle" data-on={on} aria-hidden="true" />
}
