/** What stands in for a secret. */
export const HIDDEN = '[secret]'

const PASSWORD_KEY = 'pass(?:word|wd|phrase|code)|pwd|secret|otp|cv[vc]'
const TOKEN_KEY = 'token|(?:api|access|secret|private|app)[_-]?key|sess(?:ion)?[_-]?(?:id|key)|signature|credential|jwt'
const URL_VALUE = String.raw`[^\s&#"'<>()[\]\\]`

/** Links must stay usable, so in page text only parameters that are surely credentials are hidden. */
const IN_URLS = [
  /(?<=:\/\/[^\s/:@]{0,100}:)[^\s/@]{1,200}(?=@)/g,
  new RegExp(String.raw`(?<=[?&#;](?:[\w.-]{0,30}(?:${PASSWORD_KEY})\d?|pass|pw)=)${URL_VALUE}+`, 'gi'),
  new RegExp(
    `(?<=[?&#;](?:(?:access|refresh|id|auth|api|session|private|login|reset|x-amz-security|x-amz|j|php)[_-]?)?(?:${TOKEN_KEY})=)${URL_VALUE}{6,}`,
    'gi',
  ),
  // These are as often a product code or a sort key, and then they are short.
  new RegExp(`(?<=[?&#](?:code|key|ticket|sig|sid|auth|session)=)${URL_VALUE}{20,}`, 'gi'),
]

const IN_LOGS = [
  /(\b(?:Bearer|Basic) )(?=[\w.~+/=-]{0,200}[\dA-Z_=.-])[\w.~+/=-]{8,}/g,
  /(\b(?:set-cookie|cookie|authorization)\\?["']?: ?\\?["']?)(?! |Bearer|Basic)[^\n"'\\]{8,}/gi,
  new RegExp(
    String.raw`((?:${PASSWORD_KEY}|${TOKEN_KEY}|密码|验证码)\\?["']?\s?[:=：]\s?(\\?["']))(?:(?!\2)(?:[^\n\\]|\\.))+`,
    'gi',
  ),
  new RegExp(
    String.raw`((?:${PASSWORD_KEY}|密码|验证码)["']?\s?[:=：]\s?)(?!null|undefined|true|false|required)[^\s&,;"'\\[{}]+`,
    'gi',
  ),
  new RegExp(String.raw`((?:${TOKEN_KEY})(?:\s?[:=]\s?(?!undefined)| (?=[\w.~+/=-]{0,200}\d)))[\w.~+/=%-]{8,}`, 'gi'),
  /(^|[^\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g,
  /(^|[^\w-])(?:[sr]k[-_][\w-]{16,}|gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{20,}|xox[a-z]-[\w-]{10,}|(?:AKIA|ASIA|LTAI|AKID|AIza)[\w-]{12,})/g,
]

export function maskUrlTokens(text: string): string {
  return IN_URLS.reduce((masked, pattern) => masked.replace(pattern, HIDDEN), text)
}

export function maskLogTokens(text: string): string {
  return IN_LOGS.reduce((masked, pattern) => masked.replace(pattern, `$1${HIDDEN}`), text)
}
