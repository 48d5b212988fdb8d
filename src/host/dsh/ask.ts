import { abortError } from '../../cdp/deadline.ts'
import { BrowserError } from '../../cdp/errors.ts'
import type { Language } from '../../protocol/language.ts'
import type { Ask, Question } from '../pipeline/types.ts'
import type { Agent, Context } from './types.ts'

const HEADER = { en: 'Workspace browser', zh: '工作区浏览器' }
const NOBODY_THERE = ['NO_PROVIDER', 'DELEGATED_CALLER', 'CALLER_NOT_LIVE']

/** One line, without the invisible characters that reorder or hide text. */
function oneLine(text: string): string {
  return text
    .replace(/\r\n|[\r\n\u2028\u2029]/g, ' ↵ ')
    .replace(/[\p{Cc}\p{Bidi_Control}]/gu, ' ')
    .trim()
}

/** A code span is the one place in DSH's Markdown where nothing, not even a formula, is interpreted. */
function verbatim(text: string): string {
  const line = oneLine(text)
  if (!line) return '—'
  const longestRun = (line.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0)
  const fence = '`'.repeat(longestRun + 1)
  return longestRun ? `${fence} ${line} ${fence}` : `${fence}${line}${fence}`
}

function detailsAsMarkdown(details: Question['details']): string {
  const isPlain = (label: string): boolean => /^\p{L}[\p{L}\p{N} "“”]*$/u.test(label)
  return details.map(([label, value]) => `- ${isPlain(label) ? label : verbatim(label)}: ${verbatim(value)}`).join('\n')
}

function nobodyToAsk(): BrowserError {
  return new BrowserError(
    'needs-approval',
    'this step needs the person, and nobody can be asked from a headless run or a subagent',
    'Stop here and report what is left, so that it can be done from the main conversation in DSH.',
  )
}

/** Uses DSH's questions and not its approvals, which the full-access preset refuses without asking anyone. */
export function askThrough(ctx: Context, agent: Agent, language: () => Language): Ask {
  return async ({ title, details, options }, signal) => {
    const service = ctx.get('userQuestions')
    // DSH would put a background subagent's question in the subagent's own session, where nobody looks.
    if (!service || agent.session.header.origin === 'subagent') throw nobodyToAsk()
    const question = {
      id: 'workspace-browser',
      header: HEADER[language()],
      question: oneLine(title),
      detail: detailsAsMarkdown(details),
      options: options.map(({ label }) => ({ label })),
    }
    try {
      const [answer] = (await service.ask({ agent, signal, questions: [question] })).answers
      // Typed words may qualify the choice ("yes, but only the first"), so they never count as consent.
      if (answer?.custom?.trim()) return undefined
      return options.find(({ label }) => label === answer?.selected[0])?.id
    } catch (error) {
      if (signal.aborted) throw abortError(signal)
      const { code = '' } = error as { code?: string }
      if (NOBODY_THERE.includes(code)) throw nobodyToAsk()
      if (code === 'ASK_CANCELLED') return undefined
      throw error
    }
  }
}
