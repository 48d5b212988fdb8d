/** What an action caused besides the change in the page: errors, blocked requests, a file dialog, work still going on. */
import type { Action } from '../../page-driver/acting/action.ts'
import { Fence } from '../guards/fence.ts'
import { Secrets } from '../guards/secrets.ts'
import type { Workspace } from '../workspace/workspace.ts'
import type { Part } from './types.ts'

const MAX_PROBLEMS = 4
const PROBLEM_CHARS = 200

export function aftermathOf(workspace: Workspace, action: Action): Part[] {
  const { driver, settled } = action
  const secrets = workspace.part(Secrets)
  const brief = (text: string): string => secrets.maskLog(text).slice(0, PROBLEM_CHARS).toWellFormed()
  const blocked = workspace.part(Fence).drain(driver.tab)
  const problems = driver.log.problemsSince(action.logNumber)
  const listed = problems.slice(0, action.navigated ? 2 : MAX_PROBLEMS)
  const more = problems.length - listed.length
  // Without this a save that shows nothing would be taken for a miss, and done twice.
  const sent = action.changedNothing && action.started ? driver.log.writesSince(action.logNumber).slice(0, 2) : []
  return [
    { page: sent.map((request) => `sent: ${brief(request)}`).join('\n') },
    { page: listed.map((problem) => `! ${brief(problem)}`).join('\n') },
    { page: blocked.map((url) => `blocked: ${url}`).join('\n') },
    { page: settled.busy ? `pending: ${brief(settled.busy)}` : '' },
    more > 0 ? `${more} more errors: see logs.` : '',
    blocked.length > 0
      ? 'url-blocked: the URL rules stopped what is marked "blocked". Do not look for a way round.'
      : '',
    settled.busy ? 'The page is still busy: use wait if you need the outcome.' : '',
    action.choseFile ? 'It asks for a file: use upload on it.' : '',
  ]
}
