import * as v from 'valibot'
import { BrowserError } from '../../cdp/errors.ts'
import { Control } from '../panel/control.ts'
import { Focus } from '../panel/focus.ts'
import { Conversations } from '../pipeline/conversations.ts'
import { defineTool } from '../pipeline/tool.ts'
import type { Caller } from '../pipeline/types.ts'
import { currentPage } from './snapshot.ts'

const WORDS = {
  zh: { title: '需要你在浏览器里操作：', done: '已完成，交还', decline: '我做不了' },
  en: { title: 'Over to you in the browser: ', done: 'Done, hand back', decline: 'I cannot' },
}

/** A question in the chat reaches a person who has the panel closed, or who is in another conversation. */
async function askInChat({ workspace, ask }: Caller, reason: string, signal: AbortSignal): Promise<void> {
  const words = WORDS[workspace.host.language()]
  const options = (['done', 'decline'] as const).map((id) => ({ id, label: words[id] }))
  if ((await ask({ title: words.title + reason, details: [], options }, signal)) === 'done') return
  throw new BrowserError('denied', 'the person did not do the step', 'Stop and ask them how to go on.')
}

export const handoff = defineTool({
  name: 'handoff',
  description:
    'Ask the person to sign in, solve a captcha or finish a step in the browser. Returns a snapshot when they hand back.',
  args: v.strictObject({ reason: v.pipe(v.string(), v.trim(), v.minLength(1), v.maxLength(500)) }),
  recorded: true,
  async run({ reason }, call) {
    const { caller } = call
    const { workspace, sessionId, model } = caller
    await workspace.browser.require()
    await workspace.part(Control).handOff(caller, reason, model && ((signal) => askInChat(caller, reason, signal)))

    const conversation = workspace.part(Conversations).get(sessionId)
    const shown = workspace.part(Focus).shown(sessionId)
    if (shown && !conversation.tab) conversation.select(shown)
    const elsewhere = shown && shown !== conversation.tab ? ` They were last looking at ${shown.id}.` : ''
    return { parts: [`The person handed the browser back.${elsewhere}`, ...(await currentPage(call))] }
  },
})
