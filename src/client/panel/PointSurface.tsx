import { type MouseEvent, type ReactElement, useState } from 'react'
import type { Rect } from '../../protocol/stream.ts'
import { type Connection, useHostMessages } from '../connection.ts'
import { insertChip } from '../dsh/composer.ts'
import { notify } from '../notices.ts'
import { useT } from '../words.ts'
import { placeOver, pointIn } from './Surface.tsx'
import type { Drawn } from './use-picture.ts'

/** The layer over the picture while the person points at an element. The page gets none of it. */
export function PointSurface(props: { connection: Connection; drawn: Drawn; onDone(): void }): ReactElement {
  const { connection, drawn, onDone } = props
  const t = useT()
  const { sessionId } = connection
  const [under, setUnder] = useState<{ box: Rect; label: string }>()

  useHostMessages(sessionId, (message) => {
    if (message.type !== 'pointed') return
    setUnder(message)
    if (!message.name) return
    const added = insertChip(sessionId, 'element', message.name)
    notify(sessionId, added ? t('point.added', { label: message.label }) : t('error.composer'))
    onDone()
  })

  const point = (pick: boolean) => (event: MouseEvent) =>
    connection.send({ type: 'point', tab: drawn.tab, ...pointIn(event.currentTarget, drawn, event), pick })
  return (
    <div
      className="wb-surface wb-pointing"
      role="application"
      aria-label={t('picture')}
      onMouseMove={point(false)}
      onMouseUp={point(true)}
      onMouseDown={(event) => event.preventDefault()}
    >
      {under && (
        <div className="wb-mark" style={placeOver(under.box, drawn)} data-low={under.box.y > drawn.height / 2}>
          <span className="wb-ellipsis">{under.label}</span>
        </div>
      )}
    </div>
  )
}
