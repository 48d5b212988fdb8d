/** Short tokens such as `@browser-tab/t3`. The bubble shows the token; the host adds the long text for the model. */
const KINDS = ['skill', 'task', 'window', 'tab', 'element'] as const

export type MentionKind = (typeof KINDS)[number]

export interface Mention {
  kind: MentionKind
  name: string
}

/** Whitespace or sentence punctuation ends a token, so a name that holds any is quoted. */
const BARE_NAME = String.raw`[^\s"@,;:!?()，。；：！？、（）「」“”]+`
const TOKEN = new RegExp(
  String.raw`@(?:"browser-(${KINDS.join('|')})/([^"\n]+)"|browser-(${KINDS.join('|')})/(${BARE_NAME})(?<!\.))`,
  'gu',
)
const NEEDS_NO_QUOTES = new RegExp(`^${BARE_NAME}(?<!\\.)$`, 'u')

export function mentionToken(kind: MentionKind, name: string): string {
  return NEEDS_NO_QUOTES.test(name) ? `@browser-${kind}/${name}` : `@"browser-${kind}/${name}"`
}

/** The mentions in a message, each once, in order. */
export function findMentions(text: string): Mention[] {
  const mentions = new Map<string, Mention>()
  for (const match of text.matchAll(TOKEN)) {
    const kind = (match[1] ?? match[3]) as MentionKind
    const name = (match[2] ?? match[4]) as string
    mentions.set(`${kind}/${name}`, { kind, name })
  }
  return [...mentions.values()]
}
