/** The requests by which a press asks the site to change something. */
import { orGiveUp, unlessAborted } from '../../../cdp/deadline.ts'
import { BrowserError } from '../../../cdp/errors.ts'
import type { PageDriver } from '../../../page-driver/driver.ts'
import { patternOf } from '../../../page-driver/page-log.ts'

const ANSWER_MS = 30_000
const WRITE = /^(?:POST|PUT|PATCH|DELETE) (\S+)/

/** Make one just before the press. */
export class Writes {
  readonly #driver: PageDriver
  readonly #since: number
  /** Open before the press. A page that listens for news asks again as soon as the press has made some. */
  readonly #listening: Set<string>

  constructor(driver: PageDriver) {
    this.#driver = driver
    this.#since = driver.log.latest
    this.#listening = new Set(driver.log.openSince(0).map(({ label }) => patternOf(label)))
  }

  /** A step gives up on a slow server after a few seconds, and the next row would leave the page. True if it waited. */
  async awaitLateAnswers(signal: AbortSignal): Promise<boolean> {
    const open = this.#driver.log.openSince(this.#since).filter(({ label }) => !this.#listening.has(patternOf(label)))
    const late = await this.#own(open, ({ label }) => label)
    if (late.length === 0) return false
    if (await unlessAborted(orGiveUp(Promise.all(late.map(({ done }) => done)), ANSWER_MS), signal)) return true
    const seen = `the site did not answer within ${ANSWER_MS / 1000} s`
    throw new BrowserError('page-unresponsive', seen, 'It may have received the request: check before repeating it.')
  }

  async outcome(): Promise<{ sent: boolean; failed: string[] }> {
    const writes = await this.#own(this.#driver.log.requestsSince(this.#since), ({ text }) => text)
    // A request may be refused once, and sent again with a fresh token.
    const wasRepeated = (line: string, index: number): boolean =>
      writes.slice(index + 1).some(({ text, problem }) => !problem && WRITE.exec(text)?.[0] === WRITE.exec(line)?.[0])
    const failed = writes.filter(
      ({ text, problem }, index) => problem && !wasRepeated(text, index) && !text.endsWith('BLOCKED_BY_CLIENT'),
    )
    return { sent: writes.length > 0, failed: failed.map(({ text }) => text) }
  }

  /** Statistics go to other sites, and their fate says nothing about the task. */
  async #own<Request>(requests: Request[], lineOf: (request: Request) => string): Promise<Request[]> {
    const writes = requests.filter((request) => WRITE.test(lineOf(request)))
    if (writes.length === 0) return []
    const { getDomain, getHostname } = await import('tldts')
    const siteOf = (url = ''): string | null => getDomain(url, { allowPrivateDomains: true }) ?? getHostname(url)
    return writes.filter((write) => siteOf(WRITE.exec(lineOf(write))?.[1]) === siteOf(this.#driver.tab.url))
  }
}
