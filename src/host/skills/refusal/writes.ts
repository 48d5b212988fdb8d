/** The requests by which a press asks the site to change something. */
import { orGiveUp, unlessAborted } from '../../../cdp/deadline.ts'
import { BrowserError } from '../../../cdp/errors.ts'
import type { PageDriver } from '../../../page-driver/driver.ts'

const ANSWER_MS = 30_000
const WRITE = /^(?:POST|PUT|PATCH|DELETE) (\S+)/

/** Statistics go to other sites, and their fate says nothing about the task. */
async function ownWrites(lines: string[], pageUrl: string): Promise<string[]> {
  const writes = lines.filter((line) => WRITE.test(line))
  if (writes.length === 0) return []
  const { getDomain, getHostname } = await import('tldts')
  const siteOf = (url = ''): string | null => getDomain(url, { allowPrivateDomains: true }) ?? getHostname(url)
  return writes.filter((line) => siteOf(WRITE.exec(line)?.[1]) === siteOf(pageUrl))
}

/** A step gives up on a slow server after a few seconds, and the next row would leave the page. True if it waited. */
export async function awaitLateAnswers({ log, tab }: PageDriver, since: number, signal: AbortSignal): Promise<boolean> {
  const open = log.openSince(since)
  const labels = await ownWrites(
    open.map(({ label }) => label),
    tab.url,
  )
  if (labels.length === 0) return false
  const answers = Promise.all(open.filter(({ label }) => labels.includes(label)).map(({ done }) => done))
  if (!(await unlessAborted(orGiveUp(answers, ANSWER_MS), signal))) {
    const seen = `the site did not answer within ${ANSWER_MS / 1000} s`
    throw new BrowserError('page-unresponsive', seen, 'It may have received the request: check before repeating it.')
  }
  return true
}

export async function writesSince(
  { log, tab }: PageDriver,
  since: number,
): Promise<{ sent: boolean; failed: string[] }> {
  const [answered, problems] = await Promise.all([
    ownWrites(log.writesSince(since), tab.url),
    ownWrites(log.problemsSince(since), tab.url),
  ])
  // A request may be refused once, and sent again with a fresh token.
  const wasRepeated = (line: string): boolean => answered.some((other) => other.startsWith(`${WRITE.exec(line)?.[0]} `))
  const failed = problems.filter((line) => !wasRepeated(line) && !line.endsWith('BLOCKED_BY_CLIENT'))
  return { sent: answered.length + problems.length > 0, failed }
}
