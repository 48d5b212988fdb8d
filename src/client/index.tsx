import { ComposerSeat } from './capsule/ComposerSeat.tsx'
import { notifyInComposer, registerMentionSources } from './dsh/composer.ts'
import { fillSlot, followServices } from './dsh/services.ts'
import { registerSidebarTab } from './dsh/sidebar.tsx'
import type { Context } from './dsh/types.ts'
import { Dock } from './panel/Dock.tsx'
import { addStyles } from './styles.ts'
import { tabSource } from './tab-mentions.ts'

const ID = 'workspace-browser'

/** The one service that every DSH has. */
export const inject = ['slots']

export function apply(context: Context): void {
  context.effect(addStyles)
  followServices(context)
  registerSidebarTab(context)
  registerMentionSources(context, [tabSource])
  fillSlot(context, { name: 'conversation.input.left', id: ID, order: 50 }, ComposerSeat)
  fillSlot(context, { name: 'shell.overlay', id: ID }, Dock)
  // DSH shows no command result in a conversation that has no messages yet.
  context.on('command/executed', (sessionId, name, { kind, text }) => {
    if (name === 'browser' && kind === 'error' && text) notifyInComposer(sessionId, text)
  })
}
