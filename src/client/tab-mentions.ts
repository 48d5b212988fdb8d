import { connectionOf } from './connection.ts'
import type { MentionSource } from './dsh/composer.ts'
import { t } from './words.ts'

/** Typing `@` offers the open tabs. */
export const tabSource: MentionSource = {
  kind: 'tab',
  async candidates(sessionId, query) {
    const wanted = query.toLowerCase()
    return (connectionOf(sessionId).state.get()?.tabs ?? [])
      .filter(({ url }) => url.startsWith('http'))
      .filter(({ id, title, url }) => `browser-tab/${id} ${title} ${url}`.toLowerCase().includes(wanted))
      .map(({ id, title, url }) => ({ name: id, description: title || url, section: t('tabs') }))
  },
}
