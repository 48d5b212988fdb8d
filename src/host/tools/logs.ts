import * as v from 'valibot'
import type { LogEntry } from '../../page-driver/page-log.ts'
import { Budget } from '../../page-driver/seeing/budget.ts'
import { roomIn } from '../../page-driver/seeing/snapshot.ts'
import { Secrets } from '../guards/secrets.ts'
import { definePageTool } from '../pipeline/tool.ts'
import { phrase } from './arguments.ts'

const MAX_LINES = 60

function rank({ problem, incidental }: LogEntry): number {
  return (problem ? 0 : 2) + (incidental ? 1 : 0)
}

export const logs = definePageTool({
  name: 'logs',
  description: "The tab's console messages and requests, errors first.",
  args: v.strictObject({ kind: v.optional(v.picklist(['console', 'network'])), filter: v.optional(phrase) }),
  effect: 'read',
  ignoresDocument: true,
  async run({ kind, filter }, { driver, caller, maxChars }) {
    const secrets = caller.workspace.part(Secrets)
    // Masked before it is filtered, or the filter could spell out a secret.
    const entries = driver.log
      .entries()
      .flatMap((entry) => (!kind || entry.kind === kind ? { ...entry, text: secrets.maskLog(entry.text) } : []))
    const matching = entries.filter(({ text }) => !filter || text.toLowerCase().includes(filter.toLowerCase()))
    if (matching.length === 0) return { parts: ['No such entries since this tab was first used.'] }
    const ranked = matching.toSorted((a, b) => rank(a) - rank(b) || b.number - a.number).slice(0, MAX_LINES)
    const shown = new Budget(roomIn(maxChars)).take(
      ranked.map(({ text, problem }) => ({ text: problem ? `! ${text}` : text, ids: [] })),
    )
    const rest = matching.length - shown.length
    const page = shown.map(({ text }) => text).join('\n')
    return { parts: ['Errors (!) first, newest first.', { page }, rest > 0 ? `${rest} more: use filter or kind.` : ''] }
  },
})
