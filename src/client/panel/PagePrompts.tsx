import { type FormHTMLAttributes, type ReactElement, useLayoutEffect, useRef, useState } from 'react'
import { MAX_CHOSEN_FILE_BYTES, MAX_CHOSEN_FILES } from '../../protocol/routes.ts'
import type { Picker, TabInfo } from '../../protocol/stream.ts'
import type { Connection } from '../connection.ts'
import { describeFailure, request } from '../request.ts'
import { Button } from '../ui/Button.tsx'
import { Spinner } from '../ui/Icon.tsx'
import { useT } from '../words.ts'

interface SheetProps extends FormHTMLAttributes<HTMLFormElement> {
  heading: string
  onAccept(): void
  onCancel?(): void
}

/** A card over the picture. It takes the focus only from the picture, never from someone writing in the chat. */
export function Sheet({ heading, onAccept, onCancel, children }: SheetProps): ReactElement {
  const form = useRef<HTMLFormElement>(null)
  useLayoutEffect(() => {
    const before = document.activeElement as HTMLElement | null
    if (!before?.matches('.wb-keys')) return
    const sheet = form.current as HTMLElement
    sheet.querySelector<HTMLElement>('.wb-input, [type=submit]')?.focus()
    return () => {
      if (sheet.contains(document.activeElement)) before.focus({ preventScroll: true })
    }
  }, [])
  return (
    <div className="wb-veil">
      <form
        ref={form}
        className="wb-sheet wb-stack"
        role="alertdialog"
        aria-label={heading}
        onKeyDown={(event) => event.key === 'Escape' && !event.nativeEvent.isComposing && onCancel?.()}
        onSubmit={(event) => {
          event.preventDefault()
          onAccept()
        }}
      >
        <h3 className="wb-title">{heading}</h3>
        {children}
      </form>
    </div>
  )
}

interface PageDialogProps {
  connection: Connection
  tab: TabInfo
  dialog: NonNullable<TabInfo['dialog']>
  locked: boolean
}

/** A page's alert, confirm, prompt or question before leaving. */
export function PageDialog({ connection, tab, dialog, locked }: PageDialogProps): ReactElement {
  const t = useT()
  const [text, setText] = useState(dialog.defaultPrompt)
  const leaving = dialog.type === 'beforeunload'
  const answer = (accept: boolean) => () => connection.send({ type: 'dialog', tab: tab.id, accept, text })
  const heading = leaving ? t('dialog.leave') : t('dialog.says', { site: dialog.site || t('dialog.page') })
  return (
    <Sheet heading={heading} onAccept={answer(true)} onCancel={answer(false)}>
      <p className="wb-dialog-message">{leaving ? t('dialog.unsaved') : dialog.message}</p>
      {dialog.type === 'prompt' && (
        <input
          className="wb-input"
          aria-label={t('dialog.answer')}
          disabled={locked}
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
      )}
      <div className="wb-actions">
        {dialog.type !== 'alert' && (
          <Button disabled={locked} onClick={answer(false)}>
            {t('cancel')}
          </Button>
        )}
        <Button type="submit" look="primary" disabled={locked}>
          {t(leaving ? 'dialog.leaveAction' : 'ok')}
        </Button>
      </div>
    </Sheet>
  )
}

interface FileChooserProps {
  connection: Connection
  tab: string
  picker: Extract<Picker, { kind: 'files' }>
}

/** Lets the person give the page files from the machine that they are sitting at. */
export function FileChooser({ connection, tab, picker }: FileChooserProps): ReactElement {
  const t = useT()
  const input = useRef<HTMLInputElement>(null)
  const [sending, setSending] = useState(false)
  const [failure, setFailure] = useState<string>()
  const dismiss = (): void => connection.send({ type: 'dismiss-picker' })

  const give = async (files: File[]): Promise<void> => {
    if (files.length > MAX_CHOSEN_FILES || files.some(({ size }) => size > MAX_CHOSEN_FILE_BYTES)) {
      throw new Error(t('files.tooLarge', { count: MAX_CHOSEN_FILES, megabytes: MAX_CHOSEN_FILE_BYTES / 2 ** 20 }))
    }
    const ids: string[] = []
    for (const file of files) {
      const route = `POST /files?name=${encodeURIComponent(file.name)}` as const
      ids.push((await request<{ id: string }>(connection.sessionId, route, file)).id)
    }
    connection.send({ type: 'choose-files', tab, files: ids })
  }

  return (
    <Sheet heading={t('files.title')} onAccept={() => input.current?.click()} onCancel={dismiss}>
      <p className={failure ? 'wb-error' : 'wb-hint'}>{failure ?? t('files.hint')}</p>
      <input
        ref={input}
        type="file"
        hidden
        multiple={picker.multiple}
        accept={picker.accept}
        onChange={({ target }) => {
          setSending(true)
          give([...(target.files ?? [])])
            .catch((error) => setFailure(describeFailure(error)))
            .finally(() => setSending(false))
          target.value = ''
        }}
      />
      <div className="wb-actions">
        {sending && <Spinner />}
        <Button onClick={dismiss}>{t('cancel')}</Button>
        <Button type="submit" look="primary" disabled={sending}>
          {t('files.choose')}
        </Button>
      </div>
    </Sheet>
  )
}
