import { BrowserError } from '../../cdp/errors.ts'
import { FAILURES_IN_CHINESE } from '../../protocol/failures.ts'
import type { Invocation } from '../plugin.ts'

const MEANINGS: Record<string, string | undefined> = FAILURES_IN_CHINESE

/** Where only the code's meaning is known in Chinese, what was seen follows in English. */
export function inChinese({ code, seen, chinese }: BrowserError, saidBySite = ''): string {
  const meaning = MEANINGS[`failure.${code}`]
  if (saidBySite && meaning) return meaning.replace('{said}', () => saidBySite)
  return chinese ?? (meaning ? `${meaning}（${seen}）` : seen)
}

/** DSH shows the person a command's error as it is, so it has to be in their language by then. */
export function failingInPersonsLanguage<Input>(
  handler: (input: Input, invocation: Invocation) => Promise<string>,
): typeof handler {
  return (input, invocation) =>
    handler(input, invocation).catch((error) => {
      if (!(error instanceof BrowserError) || invocation.caller.workspace.host.language() !== 'zh') throw error
      throw new Error(`${error.code}: ${inChinese(error)}`, { cause: error })
    })
}
