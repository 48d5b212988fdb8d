import { type ReactElement, useRef, useState } from 'react'
import type { PanelState, Picker, TabInfo } from '../../protocol/stream.ts'
import type { Connection } from '../connection.ts'
import { Button } from '../ui/Button.tsx'
import { Icon, Spinner } from '../ui/Icon.tsx'
import { useT } from '../words.ts'
import { FieldPicker } from './FieldPicker.tsx'
import { FileChooser, PageDialog } from './PagePrompts.tsx'
import { PointSurface } from './PointSurface.tsx'
import { SignInCard } from './SignInCard.tsx'
import { placeOver, Surface } from './Surface.tsx'
import { usePicture } from './use-picture.ts'

interface FocusViewProps {
  connection: Connection
  state: PanelState
  tab: TabInfo | undefined
  watching: boolean
  locked: boolean
  pointing: boolean
  onPointed(): void
  onLeave(): void
}

/** The live picture of the shown tab, and what lies over it. */
export function FocusView(props: FocusViewProps): ReactElement {
  const { connection, state, tab, watching, locked, pointing, onPointed, onLeave } = props
  const t = useT()
  const pane = useRef<HTMLDivElement>(null)
  const canvas = useRef<HTMLCanvasElement>(null)
  const picture = usePicture(connection, pane, canvas, watching)
  const drawn = tab && !tab.crashed && picture.drawn?.tab === tab.id ? picture.drawn : undefined
  const { mark, challenge } = state
  // It closes without waiting for the host, or it would swallow the person's next click.
  const [answered, setAnswered] = useState<Picker>()
  const picker = state.picker === answered ? null : state.picker

  return (
    <div className="wb-pane" ref={pane}>
      <div className="wb-picture" style={picture.size} hidden={!drawn}>
        <canvas ref={canvas} />
        {drawn && mark?.tab === drawn.tab && (
          <div key={mark.serial} className="wb-mark" data-asking={mark.asking} style={placeOver(mark.box, drawn)} />
        )}
        {drawn && pointing && <PointSurface connection={connection} drawn={drawn} onDone={onPointed} />}
        {drawn && !pointing && <Surface {...{ connection, drawn, locked, onLeave }} picking={picker !== null} />}
        {drawn && picker && picker.kind !== 'files' && (
          <FieldPicker {...{ connection, drawn, picker }} onChosen={() => setAnswered(picker)} />
        )}
      </div>
      {tab?.crashed && (
        <div className="wb-empty">
          <Icon name="warning" size={28} />
          <p>{t('picture.crashed')}</p>
          <Button onClick={() => connection.send({ type: 'history', tab: tab.id, action: 'reload' })}>
            {t('reload')}
          </Button>
        </div>
      )}
      {!drawn && !tab?.crashed && !tab?.dialog && (
        <div className="wb-empty">
          <p className="wb-row wb-hint">
            {tab && <Spinner />} {t(tab ? 'picture.waiting' : 'picture.none')}
          </p>
        </div>
      )}
      {tab && challenge && <SignInCard key={challenge.origin} tab={tab.id} {...{ connection, challenge, locked }} />}
      {tab?.dialog && <PageDialog key={tab.id} {...{ connection, tab, locked }} dialog={tab.dialog} />}
      {tab && picker?.kind === 'files' && <FileChooser connection={connection} tab={tab.id} picker={picker} />}
    </div>
  )
}
