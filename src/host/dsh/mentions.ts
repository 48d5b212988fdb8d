import { withDeadline } from '../../cdp/deadline.ts'
import { messageOf } from '../../cdp/errors.ts'
import { findMentions, type Mention, type MentionKind, mentionToken } from '../../protocol/mentions.ts'
import type { MentionExpander, Plugin } from '../plugin.ts'
import { noticeMessage } from './messages.ts'
import type { Context, Message } from './types.ts'

const EXPAND_DEADLINE_MS = 5000

/** Only the person's own words count, so that a page cannot pull in a skill by quoting its token. */
function mentionsIn(messages: Message[]): Mention[] {
  const blocks = messages.filter(({ source }) => source.kind === 'user').flatMap(({ content }) => content)
  return findMentions(blocks.map((block) => (block.type === 'text' ? block.text : '')).join('\n'))
}

/** Adds the long text for each token as the message reaches the model, which may be after a queued turn. */
export function expandMentions(
  ctx: Context,
  expanders: ReadonlyMap<MentionKind, MentionExpander>,
  workspaceOfSession: Plugin['workspaceOfSession'],
): void {
  async function expand({ kind, name }: Mention, sessionId: string): Promise<string | undefined> {
    const workspace = await workspaceOfSession(sessionId)
    return workspace && expanders.get(kind)?.(name, workspace, sessionId)
  }

  async function noticeFor(mention: Mention, sessionId: string): Promise<Message> {
    const token = mentionToken(mention.kind, mention.name)
    const text = await withDeadline(expand(mention, sessionId), EXPAND_DEADLINE_MS, () => new Error('it took too long'))
      .then((found) => found ?? `${token} names nothing in this workspace's browser. Tell the person so.`)
      .catch((error) => `${token} could not be read: ${messageOf(error)}`)
    return noticeMessage(text.toWellFormed(), token)
  }

  ctx.on('agent/pre-step', async ({ agent, messages }, next) => {
    const decision = await next()
    const mentions = mentionsIn(messages)
    if (decision.kind === 'reject' || mentions.length === 0) return decision
    const notices = await Promise.all(mentions.map((mention) => noticeFor(mention, agent.session.header.id)))
    return { ...decision, messages: [...decision.messages, ...notices] }
  })
}
