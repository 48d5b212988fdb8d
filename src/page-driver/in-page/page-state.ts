import type { PageState } from './messages.ts'
import { clean, shorten } from './text.ts'
import { isShown } from './visibility.ts'

const CAPTCHA =
  '[class*=captcha i], [id*=captcha i], iframe[src*=captcha i], iframe[src*=challenge i], iframe[title*=challenge i], img[src*=captcha i]'
const HUMAN_CHECK =
  /verify (that )?you('| a)re (a )?human|i'm not a robot|人机验证|安全验证|(拖动|滑动).{0,8}(滑块|验证|拼图)|图形验证码/i
/** A page that is mostly something else does not become a sign-in wall by having a login box. */
const MAX_WALL_TEXT = 1500

export function address(): Pick<PageState, 'title' | 'url'> {
  return { title: shorten(clean(document.title), 150), url: location.href }
}

export function pageState(): PageState {
  const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[]
  const small = document.body !== null && !document.getElementsByTagName('*')[600]
  const text = small ? document.body.innerText : ''
  const passwords = small ? [...document.querySelectorAll('input[type=password]')].filter(isShown) : []
  const asksToSignIn = /sign ?in|log ?[io]n|登[录陆入錄]/i.test(`${document.title} ${text}`)
  return {
    ...address(),
    status: navigation?.responseStatus ?? 0,
    contentType: document.contentType,
    loading: document.readyState === 'loading',
    signIn: passwords.length === 1 && asksToSignIn && text.length < MAX_WALL_TEXT,
    captcha: (text.length < MAX_WALL_TEXT && HUMAN_CHECK.test(text)) || (small && showsCaptcha()),
  }
}

function showsCaptcha(): boolean {
  return [...document.querySelectorAll(CAPTCHA)].some((element) => {
    const { width, height, right } = element.getBoundingClientRect()
    // The badge of an invisible check hangs off the edge of the screen and asks nothing.
    return width > 40 && height > 20 && right <= innerWidth && isShown(element)
  })
}
