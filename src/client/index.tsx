import { SETTINGS_NAMESPACE } from '../protocol/settings.ts'
import { TOOL_PREFIX } from '../protocol/tools.ts'
import { ComposerSeat } from './capsule/ComposerSeat.tsx'
import { ToolCard } from './cards/ToolCard.tsx'
import { CARD_TOOLS } from './cards/words.ts'
import { notifyInComposer, registerMentionSources } from './dsh/composer.ts'
import { fillSlot, followServices } from './dsh/services.ts'
import { registerSidebarTab } from './dsh/sidebar.tsx'
import type { Context } from './dsh/types.ts'
import { Dock } from './panel/Dock.tsx'
import { SettingsCard } from './settings/SettingsCard.tsx'
import { SettingsForm } from './settings/SettingsForm.tsx'
import { skillSource } from './skills/source.ts'
import { addStyles } from './styles.ts'
import { tabSource } from './tab-mentions.ts'

const ID = 'workspace-browser'

/** The one service that every DSH has. */
export const inject = ['slots']

/** When the card is missing, this line tells whether the page or the host is at fault. */
const logSettingsCard = (): void => console.info(`[${ID}] settings card registered`)

export function apply(context: Context): void {
  context.effect(addStyles)
  followServices(context)
  registerSidebarTab(context)
  registerMentionSources(context, [skillSource, tabSource])
  fillSlot(context, { name: 'conversation.input.left', id: ID, order: 50 }, ComposerSeat)
  fillSlot(context, { name: 'shell.overlay', id: ID }, Dock)
  for (const tool of CARD_TOOLS) fillSlot(context, { name: 'tool.call.toolview', key: TOOL_PREFIX + tool }, ToolCard)
  // A host has one of these two slots: the first up to 0.1.5, the second after it.
  fillSlot(context, { name: 'settings.plugin.item', key: SETTINGS_NAMESPACE }, SettingsCard, logSettingsCard)
  fillSlot(context, { name: 'plugins.bundle.config', key: 'dsh-workspace-browser' }, SettingsForm, logSettingsCard)
  // DSH shows no command result in a conversation that has no messages yet.
  context.on('command/executed', (sessionId, name, { kind, text }) => {
    if (name === 'browser' && kind === 'error' && text) notifyInComposer(sessionId, text)
  })
}
