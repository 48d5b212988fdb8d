import { type MouseEvent, type ReactElement, useState } from 'react'
import type { SkillSummary } from '../../protocol/skills.ts'
import { insertChip } from '../dsh/composer.ts'
import { openFile } from '../dsh/files.ts'
import { notify, notifyFailure } from '../notices.ts'
import { request } from '../request.ts'
import { Button } from '../ui/Button.tsx'
import { Confirm, Modal } from '../ui/Confirm.tsx'
import { Icon } from '../ui/Icon.tsx'
import { Menu, type MenuItem } from '../ui/Menu.tsx'
import { RunForm } from './RunForm.tsx'
import { t, useT } from './words.ts'

type Layer = { kind: 'menu'; anchor: Element } | { kind: 'run' | 'delete' } | { kind: 'view'; text: string }

interface ChipsProps {
  sessionId: string
  skills: SkillSummary[]
  /** A skill is running or being recorded. */
  busy: boolean
}

function menuItems(sessionId: string, skill: SkillSummary, busy: boolean, open: (layer: Layer) => void): MenuItem[] {
  const { name, path, version, waived, stepCount } = skill
  const failed = notifyFailure(sessionId)
  const addToChat = (): void => {
    if (!insertChip(sessionId, 'skill', name)) notify(sessionId, t('composerBusy'))
  }
  const view = async (): Promise<void> => {
    if (openFile(sessionId, path)) return
    const { text } = await request<{ text: string }>(sessionId, `GET /skills/file?${new URLSearchParams({ name })}`)
    open({ kind: 'view', text })
  }
  const locate = (): unknown => request(sessionId, 'POST /skills/locate', { name }).catch(failed)
  const waive = (): unknown =>
    request(sessionId, 'POST /skills/waive', { name, version, waived: !waived }).catch(failed)
  return [
    { label: t('runMenu'), icon: 'play', disabled: busy || stepCount === 0, run: () => open({ kind: 'run' }) },
    { label: t('addToChat'), icon: 'chat', run: addToChat },
    { label: t('view'), icon: 'file', run: () => view().catch(failed) },
    { label: t('locate'), icon: 'folder', run: locate },
    { label: t('waive'), icon: 'shield', checked: waived, disabled: stepCount === 0, stays: true, run: waive },
    { label: t('delete'), icon: 'trash', danger: true, run: () => open({ kind: 'delete' }) },
  ]
}

function noteOn({ problem, description, stepCount }: SkillSummary): string {
  if (problem) return t('broken', { problem })
  return [description, stepCount === 0 && t('proseOnly')].filter(Boolean).join('\n')
}

/** The skills by name. A click or a right click opens one's menu. */
export function SkillChips({ sessionId, skills, busy }: ChipsProps): ReactElement {
  useT()
  const [shown, setShown] = useState<Layer & { name: string }>()
  const skill = skills.find(({ name }) => name === shown?.name)
  const close = (): void => setShown(undefined)

  const chip = (each: SkillSummary): ReactElement => {
    const openMenu = (event: MouseEvent): void => {
      event.preventDefault()
      setShown({ kind: 'menu', anchor: event.currentTarget, name: each.name })
    }
    return (
      <li key={each.name}>
        <button
          type="button"
          className="wb-skill"
          data-broken={each.problem !== undefined}
          title={noteOn(each)}
          aria-haspopup="menu"
          onClick={openMenu}
          onContextMenu={openMenu}
        >
          {each.problem && <Icon name="warning" size={13} />}
          <span className="wb-ellipsis">{each.name}</span>
        </button>
      </li>
    )
  }

  const layer = (): ReactElement | undefined => {
    if (!shown || !skill) return undefined
    const { name } = skill
    switch (shown.kind) {
      case 'menu': {
        const items = menuItems(sessionId, skill, busy, (next) => setShown({ ...next, name }))
        return (
          <Menu anchor={shown.anchor} label={name} items={items} onClose={close}>
            <div className="wb-popover-body wb-skill-note">
              <p className="wb-title">{name}</p>
              <p className={skill.problem ? 'wb-error' : 'wb-hint'}>{noteOn(skill)}</p>
            </div>
          </Menu>
        )
      }
      case 'run':
        return <RunForm sessionId={sessionId} skill={skill} onClose={close} />
      case 'view':
        return (
          <Modal title={name} onClose={close}>
            <pre className="wb-skill-text wb-skill-file">{shown.text}</pre>
            <div className="wb-actions">
              <Button onClick={close}>{t('close')}</Button>
            </div>
          </Modal>
        )
      case 'delete': {
        const remove = (): unknown =>
          request(sessionId, 'POST /skills/delete', { name }).catch(notifyFailure(sessionId))
        return (
          <Confirm title={t('deleteTitle', { name })} action={t('delete')} onConfirm={remove} onClose={close}>
            {t('deleteText')}
          </Confirm>
        )
      }
    }
  }

  return (
    <>
      <ul className="wb-skill-chips">{skills.map(chip)}</ul>
      {layer()}
    </>
  )
}
