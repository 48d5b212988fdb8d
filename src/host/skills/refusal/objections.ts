/** Tells from what a page says after a press whether the site refused it. It reads Chinese and English. */
import type { Notice } from './notices.entry.ts'

const FAILURE =
  /\b(errors?|fail(s|ed|ure)?|unsuccessful|invalid|incorrect|required|unable|insufficient|forbidden|unauthori[sz]ed|must|went wrong|try again|out of stock|(access|permission) denied|(could|can) ?n[o'’]t|too (long|short|many|large)|not (be )?(valid|allowed|found|enough|saved|sent|available)|already (exists?|taken|in use|used|registered)|please (enter|fill|select|choose|provide))\b|失[败敗]|[错錯][误誤]|出错|有[误誤]|[无無][效法权權]|[异異]常|不[正合][确確法]|不能|不允许|不存在|不足|必[填须須]|已存在|已被(使用|占用|注册)|重复|超[出过過时時]|没有权限|[未不]成功|已(过期|失效)|[请請](先|输入|輸入|填[写寫]|[选選][择擇]|重[试試新]|稍[后候][再重]试)/i
const SUCCESS =
  /\b(success(ful(ly)?)?|saved|created|updated|submitted|sent|added|deleted)\b|成功|已(保存|提交|发送|创建|添加|删除)/i
/** Words that tell of a failure even beside a success, as in "8 saved, 2 failed". Others may name what was saved. */
const PLAIN_FAILURE = /\b(fail(s|ed|ure)?|unable|not|cannot)\b|n['’]t\b|失[败敗]|[无無]法|不能|[未不]成功/i
const NONE_FAILED =
  /\b(0|no|without) (errors?|fail\w+)|\b(errors?|fail\w+):? 0\b|(失败|错误)[:：]? ?0(?![\d.])|\b0 ?[条个项]失败/gi

/** A value such as `en` stays where it is only a part of a word. */
function without(text: string, value: string): string {
  const isInWord = (at: number): boolean => /^[a-z]{2}$/i.test(text.slice(Math.max(at - 1, 0), at + 1))
  return text.replaceAll(value, (_, at: number) => (isInWord(at) || isInWord(at + value.length) ? value : ' '))
}

/** `values` are what the skill typed, which a page may well repeat. */
function toneOf({ text, mark }: Pick<Notice, 'text' | 'mark'>, values: string[]): 'error' | 'success' | undefined {
  const own = values.filter((value) => value.length > 1).reduce(without, text)
  const words = own.replace(NONE_FAILED, ' ')
  const succeeds = mark === 'success' || SUCCESS.test(words)
  if (FAILURE.test(words) && (!succeeds || PLAIN_FAILURE.test(words))) return 'error'
  if (mark === 'error' || (mark === 'warning' && !succeeds)) return 'error'
  return succeeds ? 'success' : undefined
}

export function soundsLikeRefusal(text: string, values: string[]): boolean {
  return toneOf({ text }, values) === 'error'
}

export interface Aftermath {
  before: Notice[]
  after: Notice[]
  /** The skill has filled something in, or the press sent something. Otherwise an error on the page is just content. */
  submits: boolean
  /** Requests that the press made to change something, and that failed. */
  failedWrites: string[]
  values: string[]
}

/** What shows that the press was refused; nothing if it was not. */
export function objectionsIn({ before, after, submits, failedWrites, values }: Aftermath): string[] {
  const old = before.map(({ text }) => text)
  const isNew = ({ text }: Notice): boolean => !old.includes(text) || old.splice(old.indexOf(text), 1).length === 0
  const fresh = after.filter(isNew)
  const isError = (notice: Notice): boolean => toneOf(notice, values) === 'error'
  const announced = fresh.filter(
    (notice) => isError(notice) && (notice.place === 'toast' || (notice.place === 'banner' && submits)),
  )
  const native = after.filter(({ place }) => place === 'native')
  const said = [...native, ...announced].map(({ text }) => text)
  // A form that is emptied after a success often complains of its empty fields.
  if (said.length > 0 || fresh.some((notice) => toneOf(notice, values) === 'success')) return said

  // A field may have objected as soon as it was filled in, so that the press changed nothing.
  const ofFields = after.filter(
    (notice) => notice.place === 'form' && (notice.mark === 'error' || (fresh.includes(notice) && isError(notice))),
  )
  const elsewhere = fresh.filter(
    ({ place, mark, text }) => place === 'page' && mark === 'error' && soundsLikeRefusal(text, values),
  )
  return [...(submits ? [...ofFields, ...elsewhere] : []).map(({ text }) => text), ...failedWrites]
}
