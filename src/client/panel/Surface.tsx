import { type CSSProperties, type MouseEvent, type ReactElement, useEffect, useRef, useState } from 'react'
import { MAX_TEXT_LENGTH, type Rect } from '../../protocol/stream.ts'
import type { PersonInput } from '../../protocol/viewer-messages.ts'
import { copyText } from '../clipboard.ts'
import { type Connection, useHostMessages } from '../connection.ts'
import { notify } from '../notices.ts'
import { useT } from '../words.ts'
import { keyboardHandlers, modifiersOf } from './keyboard.ts'
import type { Drawn } from './use-picture.ts'

const BUTTONS = ['left', 'middle', 'right'] as const
const LINE_PX = 40

/** Where a mouse event on the picture falls in the page. */
export function pointIn(picture: Element, drawn: Drawn, event: { clientX: number; clientY: number }) {
  const { x, y, width, height } = picture.getBoundingClientRect()
  return { x: ((event.clientX - x) / width) * drawn.width, y: ((event.clientY - y) / height) * drawn.height }
}

/** Lays an element over the part of the picture that shows `box`. */
export function placeOver(box: Rect, drawn: Drawn): CSSProperties {
  const across = (value: number): string => `${(value / drawn.width) * 100}%`
  const down = (value: number): string => `${(value / drawn.height) * 100}%`
  return { left: across(box.x), top: down(box.y), width: across(box.width), height: down(box.height) }
}

interface SurfaceProps {
  connection: Connection
  drawn: Drawn
  /** The model is working here, so input is refused. */
  locked: boolean
  /** A picker is open: a press closes it and goes no further. */
  picking: boolean
  onLeave(): void
}

/** The layer over the picture that passes on the person's mouse and keyboard. */
export function Surface({ connection, drawn, locked, picking, onLeave }: SurfaceProps): ReactElement {
  const t = useT()
  const { sessionId } = connection
  const { tab } = drawn
  const surface = useRef<HTMLDivElement>(null)
  const keys = useRef<HTMLTextAreaElement>(null)
  const [cursor, setCursor] = useState('default')
  const [caret, setCaret] = useState({ x: 0, y: 0 })

  useHostMessages(sessionId, (message) => {
    if (message.type === 'cursor') setCursor(message.cursor)
    if (message.type === 'copied' && !copyText(message.text)) notify(sessionId, t('error.copy'))
  })

  const send = (input: PersonInput): void => {
    const action = 'action' in input ? input.action : undefined
    if (!locked || action === 'up') connection.send(input)
    else if (action !== 'move') notify(sessionId, t('error.model-is-working'))
  }

  const sendMouse = (action: 'move' | 'down' | 'up', event: MouseEvent): void => {
    const held = event.buttons & 1 ? 'left' : 'none'
    const button = action === 'move' ? held : BUTTONS[event.button]
    if (!button) return
    const point = pointIn(event.currentTarget, drawn, event)
    const count = action === 'move' ? 0 : Math.min(Math.max(event.detail, 1), 3)
    send({ type: 'mouse', tab, action, ...point, button, buttons: event.buttons, count, modifiers: modifiersOf(event) })
  }

  // React's own wheel listener is passive, and could not keep DSH's page from scrolling or zooming.
  useEffect(() => {
    const element = surface.current as HTMLElement
    const onWheel = (event: WheelEvent): void => {
      event.preventDefault()
      const unit = [1, LINE_PX, drawn.height][event.deltaMode] ?? 1
      const deltas = { deltaX: event.deltaX * unit, deltaY: event.deltaY * unit }
      send({ type: 'wheel', tab, ...pointIn(element, drawn, event), ...deltas, modifiers: modifiersOf(event) })
    }
    element.addEventListener('wheel', onWheel, { passive: false })
    return () => element.removeEventListener('wheel', onWheel)
  })

  const tooLong = (): void => notify(sessionId, t('error.paste', { limit: MAX_TEXT_LENGTH }))
  return (
    <div
      ref={surface}
      className="wb-surface"
      role="application"
      aria-label={t('picture')}
      style={{ cursor: locked ? 'not-allowed' : cursor }}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onMouseDown={(event) => {
        event.preventDefault()
        keys.current?.focus({ preventScroll: true })
        setCaret(pointIn(event.currentTarget, drawn, event))
        if (!picking) sendMouse('down', event)
      }}
      onMouseMove={(event) => sendMouse('move', event)}
      onMouseUp={(event) => sendMouse('up', event)}
      onContextMenu={(event) => event.preventDefault()}
    >
      <textarea
        ref={keys}
        className="wb-keys"
        aria-label={t('picture.keys')}
        autoCapitalize="off"
        autoComplete="off"
        spellCheck={false}
        // An input method shows its candidates beside this box.
        style={placeOver({ ...caret, width: 1, height: 20 }, drawn)}
        {...keyboardHandlers({ tab, send, leave: onLeave, tooLong })}
      />
    </div>
  )
}
