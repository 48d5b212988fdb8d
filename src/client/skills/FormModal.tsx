import { type FormEvent, type ReactElement, type ReactNode, useState } from 'react'
import { describeFailure } from '../request.ts'
import { Button } from '../ui/Button.tsx'
import { Modal } from '../ui/Confirm.tsx'
import { useT } from './words.ts'

interface FormModalProps {
  title: string
  /** The label of the button that submits. */
  action: string
  ready: boolean
  /** Shown before the buttons. */
  aside?: ReactNode
  submit(): Promise<unknown>
  onClose(): void
  children: ReactNode
}

/** Closes once the host has taken the form. A refusal is shown in it, with what was typed still there. */
export function FormModal({ title, action, ready, aside, submit, onClose, children }: FormModalProps): ReactElement {
  const t = useT()
  const [sending, setSending] = useState(false)
  const [failure, setFailure] = useState<string>()
  const send = (event: FormEvent): void => {
    event.preventDefault()
    setSending(true)
    submit().then(onClose, (error) => {
      setFailure(describeFailure(error))
      setSending(false)
    })
  }
  return (
    <Modal title={title} onClose={onClose}>
      <form className="wb-stack wb-skill-form" onSubmit={send}>
        {children}
        {failure && (
          <p className="wb-error" role="alert">
            {failure}
          </p>
        )}
        <div className="wb-actions">
          {aside}
          <span className="wb-grow" />
          <Button onClick={onClose}>{t('cancel')}</Button>
          <Button look="primary" type="submit" disabled={sending || !ready}>
            {action}
          </Button>
        </div>
      </form>
    </Modal>
  )
}

interface FieldProps {
  label: string
  value: string
  /** More than one makes it a text area. */
  rows?: number
  onChange(value: string): void
}

export function Field({ label, value, rows = 1, onChange }: FieldProps): ReactElement {
  const Input = rows > 1 ? 'textarea' : 'input'
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: Input is one.
    <label className="wb-skill-field">
      <span className="wb-hint">{label}</span>
      <Input
        className="wb-input"
        rows={rows > 1 ? rows : undefined}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
    </label>
  )
}
