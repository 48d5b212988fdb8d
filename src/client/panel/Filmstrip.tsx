import { type ReactElement, useEffect, useRef, useState } from 'react'
import type { PanelState, TabInfo } from '../../protocol/stream.ts'
import { copyText } from '../clipboard.ts'
import type { Connection } from '../connection.ts'
import { insertChip } from '../dsh/composer.ts'
import { notify } from '../notices.ts'
import { IconButton } from '../ui/Button.tsx'
import { Icon } from '../ui/Icon.tsx'
import { Menu } from '../ui/Menu.tsx'
import type { Anchor } from '../ui/Popover.tsx'
import { useT } from '../words.ts'
import { isBlank } from './Toolbar.tsx'
import { draw } from './use-picture.ts'

const MARKS = ['shown', 'front', 'attached', 'detached'] as const

interface ThumbnailProps {
  connection: Connection
  state: PanelState
  tab: TabInfo
}

function TabMenu(props: ThumbnailProps & { anchor: Anchor; title: string; onClose(): void }): ReactElement {
  const { connection, state, tab, anchor, title, onClose } = props
  const t = useT()
  const { sessionId } = connection
  return (
    <Menu
      anchor={anchor}
      label={title}
      onClose={onClose}
      items={[
        {
          label: t('tab.front'),
          icon: 'front',
          disabled: state.status.headless,
          run: () => connection.send({ type: 'bring-to-front', tab: tab.id }),
        },
        {
          label: t('addToChat'),
          icon: 'chat',
          run: () => insertChip(sessionId, 'tab', tab.id) || notify(sessionId, t('error.composer')),
        },
        {
          label: t('tab.copy'),
          icon: 'copy',
          run: () => notify(sessionId, t(copyText(tab.url) ? 'copied' : 'error.copy')),
        },
        { label: t('tab.close'), icon: 'close', run: () => connection.send({ type: 'close-tab', tab: tab.id }) },
      ]}
    />
  )
}

function Thumbnail({ connection, state, tab }: ThumbnailProps): ReactElement {
  const t = useT()
  const canvas = useRef<HTMLCanvasElement>(null)
  const [anchor, setAnchor] = useState<Anchor>()
  const title = isBlank(tab.url) ? t('newTab') : tab.title || tab.url
  const marks = { shown: tab.id === state.shown, front: tab.front, attached: tab.attached, detached: !tab.attached }
  const described = MARKS.filter((mark) => marks[mark]).map((mark) => t(`mark.${mark}.long`))

  useEffect(
    () =>
      connection.onFrame(
        (frame) => frame.kind === 'thumb' && frame.tab === tab.id && canvas.current && draw(canvas.current, frame),
      ),
    [connection, tab.id],
  )

  return (
    <li className="wb-thumb">
      <button
        type="button"
        className="wb-thumb-body"
        aria-current={marks.shown}
        title={[title, tab.url, ...described].join('\n')}
        onClick={() => connection.send({ type: 'show', tab: tab.id })}
        onContextMenu={(event) => {
          event.preventDefault()
          setAnchor({ x: event.clientX, y: event.clientY })
        }}
      >
        <span className="wb-thumb-picture">
          <Icon name={tab.crashed ? 'warning' : 'globe'} size={20} />
          <canvas ref={canvas} width={0} height={0} hidden={tab.crashed || state.settings.streamThumbFps === 0} />
          <span className="wb-sign" data-mark={tab.attached ? 'attached' : 'detached'} />
        </span>
        <span className="wb-sign" data-mark="front" data-on={tab.front} />
        <span className="wb-thumb-title wb-ellipsis">{title}</span>
      </button>
      <IconButton
        icon="more"
        label={t('tab.menu', { title })}
        aria-haspopup="dialog"
        aria-expanded={anchor !== undefined}
        onClick={(event) => setAnchor(anchor ? undefined : event.currentTarget)}
      />
      {anchor && <TabMenu {...{ connection, state, tab, anchor, title }} onClose={() => setAnchor(undefined)} />}
    </li>
  )
}

/** Every tab as a thumbnail, under a legend of their marks. */
export function Filmstrip({ connection, state }: { connection: Connection; state: PanelState }): ReactElement {
  const t = useT()
  return (
    <div className="wb-filmstrip">
      <div className="wb-filmstrip-head">
        <h3 className="wb-grow">
          {t('tabs.short')} <span className="wb-hint">{state.tabs.length}</span>
        </h3>
        {MARKS.map((mark) => (
          <span key={mark} className="wb-legend" data-mark={mark} title={t(`mark.${mark}.long`)}>
            <span className="wb-sign" data-mark={mark} /> {t(`mark.${mark}`)}
          </span>
        ))}
      </div>
      <ul aria-label={t('tabs')}>
        {state.tabs.map((tab) => (
          <Thumbnail key={tab.id} {...{ connection, state, tab }} />
        ))}
      </ul>
    </div>
  )
}
