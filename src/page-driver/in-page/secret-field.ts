/** What a page says about one field. */
export interface FieldNames {
  type: string
  name: string
  id: string
  autocomplete: string
  label: string
}

const HOLDS_NO_TEXT = /^(checkbox|radio|button|submit|reset|image|file|range|color|date|time|select.*)$/
/** Not `new-password`, which pages put on ordinary fields to switch autofill off. */
const SECRET_AUTOCOMPLETE = /\b(current-password|one-time-code|cc-number|cc-csc)\b/
const SECRET_WORDS = new RegExp(
  [
    String.raw`pass ?(word|wd|phrase|code)\b|\b(pwd|psw|pswd|[th]?otp|cv[vcn]|csc|ccnum|ccn)\b`,
    String.raw`\b(one time|verification|verify|security|auth|authentication|authenticator|sms|fa|mfa|recovery|backup) ?code\b`,
    String.raw`\b(card|cc) ?(number|num|no)\b|\b(api|secret|private|access) ?key\b|\b(seed|recovery) phrase\b`,
    '密[码碼钥鑰]|口令|私[钥鑰]|令牌|助[记記][词詞]|卡[号號]|(验证|驗證|校验|校驗|安全|动态|動態|认证|認證)[码碼]',
  ].join('|'),
)
/** Words that mean a secret only when they end the name: "Access token", but not "Token name" or "Pin to top". */
const SECRET_ENDING = /\b(secret|token|pin( number| 码| 碼)?|credit card)$|^(user |login |new |old )?pass$/
/** Fields about a secret that do not hold one. A picture's code is there for anyone to read. */
const ABOUT_A_SECRET =
  /\b(hint|length|policy|strength|expiry|name|search|captcha)$|(提示|长度|長度|强度|強度|名称|名稱|有效期)$|[图圖][形片]/

/** `userPassword2` and `user_password` both become `user password`. */
function words(text: string): string {
  return text
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/(?<=\p{Script=Han})\s+(?=\p{Script=Han})/gu, '')
    .replace(/(?<=[a-z])(?=\p{Script=Han})/gu, ' ')
    .replace(/[^\p{L}]+/gu, ' ')
    .trim()
}

/** Whether a field holds a password, a one-time code, a card number or a key, even while it shows as plain text. */
export function isSecretField({ type, name, id, autocomplete, label }: FieldNames): boolean {
  if (type === 'password') return true
  if (HOLDS_NO_TEXT.test(type)) return false
  if (SECRET_AUTOCOMPLETE.test(autocomplete.toLowerCase())) return true
  if (type === 'email' || type === 'search') return false
  return [name, id, label]
    .map(words)
    .some((text) => (SECRET_WORDS.test(text) || SECRET_ENDING.test(text)) && !ABOUT_A_SECRET.test(text))
}
