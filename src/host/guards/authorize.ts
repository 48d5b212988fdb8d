import { abortError, unlessAborted } from '../../cdp/deadline.ts'
import { BrowserError } from '../../cdp/errors.ts'
import type { Caller, Intent } from '../pipeline/types.ts'
import { pastesClipboard } from './clipboard.ts'
import { Grants } from './grants.ts'
import { HeldInput } from './held-input.ts'
import { questionAbout, type Reason, siteOf } from './question.ts'
import { riskOf } from './risk/intent-risk.ts'
import { Secrets } from './secrets.ts'

/**
 * Returns once the step may run, having asked the person if it must. Throws `denied`, `needs-approval` or `cancelled`.
 * After a question the page may have changed, which the caller has to check.
 */
export async function authorize(caller: Caller, intent: Intent): Promise<{ asked: boolean }> {
  const { workspace, sessionId, readOnly, signal } = caller
  const held = workspace.part(HeldInput)
  const reason = held.isRelease(sessionId, intent) ? undefined : reasonToAsk(caller, intent)
  if (reason === undefined) return { asked: false }

  const grants = workspace.part(Grants)
  const waiver = { sessionId, site: siteOf(intent), risky: reason !== 'read-only' && reason !== 'always', readOnly }
  if (await grants.isSiteWaived(waiver)) return { asked: false }

  const secrets = workspace.part(Secrets)
  const question = questionAbout(intent, reason, workspace.host.language(), (text) => secrets.mask(text))
  const answer = await unlessAborted(caller.ask(question, signal), signal)
  if (signal.aborted) throw abortError(signal)
  if (answer === 'site') await grants.waiveSite(waiver)
  else if (answer !== 'once') throw refusal(answer)
  held.notePress(sessionId, intent)
  return { asked: true }
}

function reasonToAsk({ workspace, readOnly, waived }: Caller, intent: Intent): Reason | undefined {
  const { confirm } = workspace.settings.get()
  if (confirm === 'never' || (waived && !readOnly)) return undefined
  if (intent.closesPersonsTab) return 'persons-tab'
  if (pastesClipboard(intent)) return 'paste'
  const risk = riskOf(intent)
  if (risk !== undefined) return risk
  if (readOnly && (intent.effect === 'page' || intent.effect === 'file')) return 'read-only'
  return confirm === 'always' && intent.effect === 'page' ? 'always' : undefined
}

function refusal(answer: string | undefined): BrowserError {
  return new BrowserError(
    'denied',
    answer === 'no' ? 'the person said no, so nothing was done' : 'the person did not approve, so nothing was done',
    'Do not try it another way. Ask what they want instead.',
  )
}
