import { Secrets } from '../guards/secrets.ts'
import type { PageCall } from '../pipeline/tool.ts'
import type { Part } from '../pipeline/types.ts'

/** What a script or a command gave back. It may hold cookies and tokens, so it is masked like a log, and then cut. */
export function rawOutput(text: string, { caller, maxChars }: PageCall): Part[] {
  const masked = caller.workspace.part(Secrets).maskLog(text)
  const over = masked.length - maxChars
  return [
    'Result:',
    { page: masked.slice(0, maxChars) || '""' },
    over > 0 ? `${over} more characters: ask for less.` : '',
  ]
}
