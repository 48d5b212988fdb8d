import { type ReactElement, useState } from 'react'
import { TOOL_PREFIX } from '../../protocol/tools.ts'
import { routeUrl } from '../dsh/addresses.ts'
import type { ToolViewProps } from '../dsh/types.ts'
import { Icon, Spinner } from '../ui/Icon.tsx'
import { type CardTool, describeCall } from './describe.ts'
import { useT } from './words.ts'

function Shot({ sessionId, file }: { sessionId: string; file: string }): ReactElement | null {
  const t = useT()
  const [large, setLarge] = useState(false)
  const [missing, setMissing] = useState(false)
  if (missing) return null
  return (
    <button type="button" className="wb-shot" aria-expanded={large} onClick={() => setLarge(!large)}>
      <img
        src={routeUrl(`/shot?file=${encodeURIComponent(file)}`, sessionId)}
        alt={t('screenshot')}
        loading="lazy"
        onError={() => setMissing(true)}
      />
    </button>
  )
}

/** A tool call in the chat: one line, which opens to show what the model received. */
export function ToolCard({ sessionId, toolName, block }: ToolViewProps): ReactElement {
  const t = useT()
  const [open, setOpen] = useState(false)
  const { state, line, result, shot } = describeCall(toolName.slice(TOOL_PREFIX.length) as CardTool, block)
  return (
    <div className="wb-root wb-call" data-state={state}>
      <button type="button" className="wb-call-row" aria-expanded={open} title={line} onClick={() => setOpen(!open)}>
        <span className="wb-call-icon">
          {state === 'running' ? <Spinner /> : <Icon name={open ? 'chevron' : 'globe'} size={14} />}
        </span>
        <span className="wb-call-title">{t('title')}</span>
        <span className="wb-call-line wb-ellipsis">{line}</span>
      </button>
      {open && result && <pre>{result}</pre>}
      {shot && <Shot sessionId={sessionId} file={shot} />}
    </div>
  )
}
