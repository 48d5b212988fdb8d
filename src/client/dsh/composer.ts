import { type MentionKind, mentionToken } from '../../protocol/mentions.ts'
import { services } from './services.ts'
import type { Candidate, ComposerInput, Context, Reference, SessionSlotProps } from './types.ts'

/** What typing `@` offers for one kind of mention. A candidate's `name` is the name in its token. */
export interface MentionSource {
  kind: MentionKind
  candidates(sessionId: string, query: string): Promise<Candidate[]>
}

/** The actions of each mounted composer, which newer hosts hand only to its slots. */
export const composerActions = new Map<string, SessionSlotProps['inputActions']>()

/** DSH sends the label, the clipboard text or the serialized form, depending on the route, so all are the token. */
function referenceTo(kind: MentionKind, name: string): Reference {
  const token = mentionToken(kind, name)
  const source = `browser-${kind === 'element' ? 'tab' : kind}`
  return { source, ref: token, label: token.slice(1), appearance: 'file', clipboardText: token }
}

function composerOf(sessionId: string): ComposerInput | undefined {
  const scope = services.sessions?.scope(sessionId)
  return scope ? services.conversation?.input.for(scope) : undefined
}

/** Adds a chip to the conversation's draft and sends nothing. False if the composer does not take it now. */
export function insertChip(sessionId: string, kind: MentionKind, name: string): boolean {
  const composer = composerOf(sessionId)
  if (!composer) return false
  const { draft, draftRev } = composer.state.getSnapshot()
  // In the newer editor a position in `draft` is not a position in the document, so it is asked for the caret.
  const caret = composerActions.get(sessionId)?.captureInsertion?.() ?? { end: draft.length, draftRev }
  return composer.insertReference(referenceTo(kind, name), { ...caret, start: caret.end })
}

/** Shows a line at the composer, where it is seen even in a conversation with no messages. */
export function notifyInComposer(sessionId: string, text: string): void {
  composerOf(sessionId)?.notify('error', text)
}

export function registerMentionSources(context: Context, sources: MentionSource[]): void {
  context.inject(['inputTriggers'], (scope) => {
    for (const [index, { kind, candidates }] of sources.entries()) {
      scope.effect(() =>
        scope.inputTriggers.registerSource({
          trigger: '@',
          name: `browser-${kind}`,
          order: 50 + index,
          candidates: ({ sessionId }, { query }) => candidates(sessionId, query).catch(() => []),
          onPick: ({ candidate }) => ({ insert: referenceTo(kind, candidate.name) }),
          codec: { clipboardText: (token) => token, serialize: async (token) => token },
        }),
      )
    }
  })
}
