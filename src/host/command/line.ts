/** What follows `/browser`. */
export interface CommandLine {
  /** As typed, but for full-width punctuation; it may have no scheme. */
  url?: string
  newTab: boolean
  prompt: string
}

/** Phones and word processors turn two hyphens into a dash, and a Chinese keyboard into full-width ones. */
const NEW_FLAG = /^(?:--|[—–]{1,2}|－－)new(?=\s|$)\s*/i
const SCHEME = /^(?:[a-z][a-z\d+.-]*:\/\/|(?:about|javascript|data|view-source):\S)/i
const OPENING_MARKS = /^[<"'`(“‘「『（《【]+/
const SEPARATORS = /^[\s>"'`)”’」』）》】,.;:!?，。；：！？、]+/
const END_OF_ADDRESS = /[\s<>"`“”‘’，。；：！？、（）「」『』《》【】]|$/
const CJK = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}]/u
/** Real top-level domains that end a file name far more often than a site's. */
const FILE_NAME = /^[^./]+\.(?:md|py|sh|zip|mov|java)$/i

/** Chinese is written without spaces, so the prompt may start right after the address. */
function withoutGluedPrompt(word: string, standsAlone: boolean): string {
  const at = word.search(CJK)
  const before = word.slice(0, Math.max(at, 0))
  if (!/[a-z\d],?$/i.test(before)) return word
  const isInHost = !/[/?#]/.test(before.replace(SCHEME, ''))
  return standsAlone && !isInHost ? word : before
}

function withoutTrailingPunctuation(word: string): string {
  const count = (mark: string): number => word.split(mark).length
  const isStray = /[.,;:!?']$/.test(word) || (word.endsWith(')') && count(')') > count('('))
  return isStray ? withoutTrailingPunctuation(word.slice(0, -1)) : word
}

async function isAddress(word: string): Promise<boolean> {
  if (SCHEME.test(word)) return true
  const [authority = ''] = word.split(/[/?#]/)
  if (authority.includes('@') || FILE_NAME.test(word) || !URL.canParse(`http://${word}`)) return false
  if (/^(?:localhost|\d+(?:\.\d+){3}|\[[\da-f:]+\])(?::\d+)?$|^[a-z][a-z\d.-]*:\d{2,5}$/i.test(authority)) return true
  if (CJK.test(authority)) return false
  const { parse } = await import('tldts')
  const { domain, isIcann } = parse(authority)
  return Boolean(domain && isIcann)
}

/** A first word that is not clearly an address stays in the prompt, where the model can still make use of it. */
export async function parseCommandLine(line: string): Promise<CommandLine> {
  const words = line.trim().replace(NEW_FLAG, '')
  const flagged = words !== line.trim()
  const text = words.replace(OPENING_MARKS, '').replace(/^(https?)[:：][/／]{2}/i, '$1://')
  const end = text.search(END_OF_ADDRESS)
  const standsAlone = /^\s/.test(text.slice(end))
  const url = withoutTrailingPunctuation(withoutGluedPrompt(text.slice(0, end), standsAlone))
  if (!(await isAddress(url))) return { newTab: flagged, prompt: words }

  const rest = text.slice(url.length).replace(SEPARATORS, (marks) => marks.replace(/^\S*\s*/, ''))
  const prompt = rest.replace(NEW_FLAG, '')
  return { url, newTab: flagged || prompt !== rest, prompt }
}
