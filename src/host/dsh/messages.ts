import { randomUUID } from 'node:crypto'
import type { Message } from './types.ts'

function message(text: string, source: Message['source']): Message {
  return { id: randomUUID(), role: 'user', content: [{ type: 'text', text }], source }
}

/** Shows as the person's own bubble. */
export function personMessage(text: string): Message {
  return message(text, { kind: 'user' })
}

/** Shows as one collapsed row. A source kind of our own suits every host; newer ones refuse the kind `plugin`. */
export function noticeMessage(text: string, summary: string): Message {
  return message(text, { kind: 'workspace-browser', form: 'notice', summary: summary.slice(0, 120) })
}
