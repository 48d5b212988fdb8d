import { type ReactElement, type ReactNode, useId, useLayoutEffect, useRef } from 'react'
import { createPortal } from 'react-dom'
import { useT } from '../words.ts'
import { Button } from './Button.tsx'

interface ModalProps {
  title: string
  onClose(): void
  children: ReactNode
}

export function Modal({ title, onClose, children }: ModalProps): ReactElement {
  const ref = useRef<HTMLDialogElement>(null)
  const titleId = useId()
  useLayoutEffect(() => {
    const dialog = ref.current
    dialog?.showModal()
    return () => dialog?.close()
  }, [])
  return createPortal(
    <dialog
      ref={ref}
      className="wb-root wb-modal"
      aria-labelledby={titleId}
      onCancel={onClose}
      // Escape is for this dialog, not also for DSH's settings beneath it.
      onKeyDown={(event) => event.stopPropagation()}
      onMouseDown={(event) => event.stopPropagation()}
      onClick={(event) => event.stopPropagation()}
    >
      <h2 id={titleId}>{title}</h2>
      {children}
    </dialog>,
    document.body,
  )
}

interface ConfirmProps extends ModalProps {
  /** The label of the button that goes ahead. */
  action: string
  onConfirm(): void
}

/** Asks before something that cannot be taken back. The focus starts on Cancel. */
export function Confirm({ title, action, onConfirm, onClose, children }: ConfirmProps): ReactElement {
  const t = useT()
  return (
    <Modal title={title} onClose={onClose}>
      <p>{children}</p>
      <div className="wb-actions">
        <Button onClick={onClose}>{t('cancel')}</Button>
        <Button
          look="danger"
          onClick={() => {
            onClose()
            onConfirm()
          }}
        >
          {action}
        </Button>
      </div>
    </Modal>
  )
}
