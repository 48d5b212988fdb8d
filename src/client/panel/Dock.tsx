import { type ReactElement, useState, useSyncExternalStore } from 'react'
import { closeDock, currentSession, docked } from '../dsh/view.ts'
import { useStore } from '../store.ts'
import { Divider } from '../ui/Divider.tsx'
import { useT } from '../words.ts'
import { Panel } from './Panel.tsx'

const WIDTH_KEY = 'workspace-browser:dock-width'
const MIN_WIDTH = 320
/** What DSH needs beside the dock: its conversation list, which it folds in a small window, and a usable chat. */
const roomForDsh = (windowWidth: number): number => (windowWidth < 1024 ? 56 : 280) + 380

function followWindow(listener: () => void): () => void {
  window.addEventListener('resize', listener)
  return () => window.removeEventListener('resize', listener)
}

/** The panel's place on a DSH with no right sidebar. In a window too small for both, it covers the chat. */
export function Dock(): ReactElement | null {
  const t = useT()
  const current = useStore(currentSession)
  const open = useStore(docked)
  const windowWidth = useSyncExternalStore(followWindow, () => window.innerWidth)
  const [wanted, setWanted] = useState(() => Number(localStorage.getItem(WIDTH_KEY)))
  if (!current || !open.has(current)) return null

  const max = windowWidth - roomForDsh(windowWidth)
  const covers = max < MIN_WIDTH
  const width = covers ? windowWidth : Math.round(Math.min(max, Math.max(MIN_WIDTH, wanted || windowWidth * 0.38)))
  return (
    <div className="wb-dock" style={{ width }}>
      {!covers && (
        <>
          <style>{`div:has(> [data-shell-overlay]) { padding-right: ${width}px }`}</style>
          <Divider
            label={t('resize.dock')}
            orientation="vertical"
            value={width}
            min={MIN_WIDTH}
            max={max}
            perPixel={() => -1}
            onChange={setWanted}
            onCommit={(value) => localStorage.setItem(WIDTH_KEY, String(value))}
          />
        </>
      )}
      <Panel key={current} sessionId={current} visible onClose={() => closeDock(current)} />
    </div>
  )
}
