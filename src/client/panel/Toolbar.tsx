import { type ReactElement, type ReactNode, type RefObject, useEffect, useState } from 'react'
import type { PageInfo, TabInfo } from '../../protocol/stream.ts'
import type { InputOf } from '../../protocol/viewer-messages.ts'
import type { Connection } from '../connection.ts'
import { IconButton } from '../ui/Button.tsx'
import { useT } from '../words.ts'

interface ToolbarProps {
  connection: Connection
  tab: TabInfo | undefined
  page: PageInfo | null
  address: RefObject<HTMLInputElement>
  /** The model is working in this tab. */
  locked: boolean
  pointing: boolean
  onPointing(pointing: boolean): void
  /** An address was entered, so the keyboard should go to the page. */
  onEntered(): void
  children: ReactNode
}

export function isBlank(url: string): boolean {
  return /^(about:blank|(chrome|edge):\/\/new-?tab)/.test(url)
}

export function Toolbar(props: ToolbarProps): ReactElement {
  const { connection, tab, page, address, locked, pointing, onPointing, onEntered, children } = props
  const t = useT()
  /** What the box holds while it has the focus, which a page that changes its address must not overwrite. */
  const [draft, setDraft] = useState<string>()
  const id = tab?.id ?? ''
  const url = tab && !isBlank(tab.url) ? tab.url : ''
  const disabled = locked || !tab
  const go = (action: InputOf<'history'>['action']) => () => connection.send({ type: 'history', tab: id, action })

  // biome-ignore lint/correctness/useExhaustiveDependencies: a draft belongs to the tab that it was typed for
  useEffect(() => setDraft(undefined), [id])

  return (
    <header className="wb-toolbar" data-loading={page?.loading}>
      <IconButton icon="back" label={t('back')} disabled={disabled || !page?.canGoBack} onClick={go('back')} />
      <IconButton
        icon="forward"
        label={t('forward')}
        disabled={disabled || !page?.canGoForward}
        onClick={go('forward')}
      />
      <IconButton
        icon={page?.loading ? 'close' : 'reload'}
        label={t(page?.loading ? 'stopLoading' : 'reload')}
        disabled={disabled}
        onClick={go(page?.loading ? 'stop' : 'reload')}
      />
      <input
        ref={address}
        className="wb-address wb-ellipsis"
        aria-label={t('address')}
        placeholder={t('address.placeholder')}
        spellCheck={false}
        autoComplete="off"
        readOnly={disabled}
        value={draft ?? url}
        onFocus={(event) => {
          setDraft(url)
          event.target.select()
        }}
        onBlur={() => setDraft(undefined)}
        onChange={(event) => setDraft(event.target.value)}
        onKeyDown={(event) => {
          const { key, nativeEvent, currentTarget } = event
          if (nativeEvent.isComposing) return
          if (key === 'Escape') setDraft(undefined)
          if (key !== 'Enter' || disabled || !currentTarget.value.trim()) return
          // Or this Enter would be typed into the page, which gets the focus next.
          event.preventDefault()
          connection.send({ type: 'navigate', tab: id, url: currentTarget.value })
          currentTarget.blur()
          onEntered()
        }}
      />
      <IconButton
        icon="plus"
        label={t('newTab')}
        onClick={() => {
          connection.send({ type: 'new-tab' })
          address.current?.focus()
        }}
      />
      <IconButton
        icon="point"
        label={t('point')}
        aria-pressed={pointing}
        disabled={!url}
        onClick={() => onPointing(!pointing)}
        onKeyDown={(event) => event.key === 'Escape' && onPointing(false)}
      />
      {children}
    </header>
  )
}
