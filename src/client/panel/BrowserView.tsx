import { type ReactElement, type ReactNode, useRef, useState } from 'react'
import { SETTING_SPECS } from '../../protocol/settings.ts'
import type { PanelState } from '../../protocol/stream.ts'
import { useActivity } from '../activity.ts'
import type { Connection } from '../connection.ts'
import { notifyFailure } from '../notices.ts'
import { saveSettings } from '../request.ts'
import { Divider, useDraggedValue } from '../ui/Divider.tsx'
import { useT } from '../words.ts'
import { ControlBar } from './ControlBar.tsx'
import { Filmstrip } from './Filmstrip.tsx'
import { FocusView } from './FocusView.tsx'
import { Toolbar } from './Toolbar.tsx'

const SPLIT = SETTING_SPECS.panelTileSplit as { min: number; max: number }

interface BrowserViewProps {
  connection: Connection
  state: PanelState
  /** Someone can see the panel, so frames should flow. */
  watching: boolean
  enlarged: boolean
  /** Buttons for the end of the toolbar. */
  children: ReactNode
}

/** The panel while the browser runs: the toolbar, the focus view and the filmstrip. */
export function BrowserView({ connection, state, watching, enlarged, children }: BrowserViewProps): ReactElement {
  const t = useT()
  const { sessionId } = connection
  const tiles = useRef<HTMLDivElement>(null)
  const address = useRef<HTMLInputElement>(null)
  const [split, setSplit] = useDraggedValue(state.settings.panelTileSplit)
  const [pointing, setPointing] = useState(false)
  const activity = useActivity(sessionId)
  const tab = state.tabs.find(({ id }) => id === state.shown)
  const locked = activity !== undefined && !state.takeover && state.shown === state.modelTab

  return (
    <>
      <Toolbar
        {...{ connection, tab, address, locked, pointing }}
        page={state.page}
        onPointing={setPointing}
        onEntered={() => tiles.current?.querySelector('textarea')?.focus({ preventScroll: true })}
      >
        {children}
      </Toolbar>
      <div className="wb-tiles" ref={tiles}>
        <div className="wb-focus" style={{ flexBasis: enlarged ? '100%' : `${split * 100}%` }}>
          <FocusView
            {...{ connection, state, tab, watching, locked, pointing }}
            onPointed={() => setPointing(false)}
            onLeave={() => address.current?.focus()}
          />
          <ControlBar {...{ connection, state, activity, pointing }} />
        </div>
        {!enlarged && (
          <>
            <Divider
              label={t('resize.split')}
              value={split}
              min={SPLIT.min}
              max={SPLIT.max}
              perPixel={() => 1 / (tiles.current?.offsetHeight ?? 1)}
              onChange={setSplit}
              onCommit={(value) =>
                saveSettings({ panelTileSplit: Number(value.toFixed(3)) }).catch(notifyFailure(sessionId))
              }
            />
            <Filmstrip connection={connection} state={state} />
          </>
        )}
      </div>
    </>
  )
}
