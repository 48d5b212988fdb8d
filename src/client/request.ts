import type { RouteFailure } from '../protocol/routes.ts'
import type { Settings } from '../protocol/settings.ts'
import { routeUrl } from './dsh/addresses.ts'
import { language } from './i18n.ts'
import { has, t } from './words.ts'

class RequestError extends Error {
  readonly code: string
  readonly chinese: string | undefined

  constructor({ code, message, chinese }: RouteFailure['error']) {
    super(message)
    this.code = code
    this.chinese = chinese
  }
}

/** Calls one of the plugin's routes. `body` is sent as JSON, or as it is if it is a file. */
export async function request<Answer = unknown>(
  sessionId: string | undefined,
  route: `${'GET' | 'POST'} /${string}`,
  body?: unknown,
): Promise<Answer> {
  const method = route.slice(0, route.indexOf(' '))
  const content =
    body instanceof Blob ? { body } : { body: JSON.stringify(body), headers: { 'content-type': 'application/json' } }
  const response = await fetch(routeUrl(route.slice(method.length + 1), sessionId), { method, ...content }).catch(
    () => {
      throw new RequestError({ code: 'offline', message: t('error.offline') })
    },
  )
  const answer = await response.json().catch(() => undefined)
  if (response.ok && answer !== undefined) return answer
  throw new RequestError(answer?.error ?? { code: 'refused', message: t('error.http', { status: response.status }) })
}

export function saveSettings(patch: Partial<Settings>): Promise<Settings> {
  return request(undefined, 'POST /settings', patch)
}

/** A failure in the person's language where the host or its code gives one, else in English. */
export function describeFailure(failure: unknown): string {
  const { code, message, chinese } = failure as Partial<RouteFailure['error']>
  if (chinese && language.get() === 'zh') return chinese
  const key = `error.${code}`
  return has(key) ? t(key) : (message ?? String(failure)).replace(`${code}: `, '')
}
