import type { ToolBlock } from '../dsh/types.ts'
import { type CARD_TOOLS, t } from './words.ts'

export type CardTool = (typeof CARD_TOOLS)[number]

/** These lines name no page, or name it themselves. */
const WITHOUT_SITE: CardTool[] = ['navigate', 'open_tab', 'list_tabs', 'close_tab', 'close', 'handoff', 'save_skill']

export interface CallSummary {
  state: 'running' | 'done' | 'failed'
  line: string
  /** What the model received. */
  result: string
  /** The screenshot's file. */
  shot?: string
}

/** Arguments come from the model as it wrote them, and on newer hosts while it is still writing. */
function argumentsOf(block: ToolBlock): Record<string, unknown> {
  try {
    return { ...JSON.parse((block.kind === 'tool-result' ? block.call?.argsRaw : block.argsRaw) ?? '{}') }
  } catch {
    return {}
  }
}

const textOf = (value: unknown): string => (typeof value === 'string' ? value : '')

/** One call as a line for people. What was typed is left out, as it may be a password. */
export function describeCall(tool: CardTool, block: ToolBlock): CallSummary {
  const finished = block.kind === 'tool-result' ? block : undefined
  const state = finished ? (finished.isError ? 'failed' : 'done') : 'running'
  const result = finished?.content.map(({ text }) => text ?? '').join('\n') ?? ''
  const card: Record<string, unknown> = { ...(finished?.meta as object) }
  const args = argumentsOf(block)
  const control = textOf(card.control) || textOf(args.name)
  const site = textOf(card.site)

  let line = t(`${state === 'done' ? 'did' : 'do'}.${tool}`, {
    target: control ? t('quoted', { text: control }) : t('element'),
    skill: t('quoted', { text: textOf(args.name) }),
    address: textOf(args.url).replace(/^https?:\/\/([^/]*@)?|[?#].*$/g, ''),
    tab: textOf(args.tab),
    key: textOf(args.key),
    method: textOf(args.method),
    reason: textOf(args.reason),
    answer: t(args.accept ? 'accept' : 'dismiss'),
    count: Array.isArray(args.steps) ? args.steps.length : 0,
  })
  if (site && !WITHOUT_SITE.includes(tool)) line = t('onSite', { line, site })
  if (state === 'failed')
    line = t('failed', { line, code: /\b[a-z-]+(?=: )/.exec(result.slice(0, 60))?.[0] ?? 'error' })
  return { state, line, result, shot: textOf(card.file).endsWith('.png') ? textOf(card.file) : undefined }
}
