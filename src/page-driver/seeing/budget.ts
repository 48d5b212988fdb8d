import { type Line, REF_MARK } from '../in-page/messages.ts'

/** The default 8,000 characters come to 2,500 tokens at most, also in Chinese, where a character is about a token. */
const TOKENS_PER_CHAR = 0.29
const REF = { chars: 7, tokens: 3 }
const RUNS = /[A-Z]?[a-z]{1,7}|[A-Z]{1,3}| (?=\d)|\d{1,3}|[!-/:-@[-`{-~]{1,2}|[À-ӿ]{1,2}|\S/g

/** Counts what a result may still hold, in characters and in estimated tokens. */
export class Budget {
  #chars: number
  #tokens: number

  constructor(chars: number) {
    this.#chars = chars
    this.#tokens = chars * TOKENS_PER_CHAR
  }

  /** The leading lines that fit. Never none, or a reader could not move on. */
  take<Each extends Pick<Line, 'text' | 'ids' | 'indent'>>(lines: Each[]): Each[] {
    const end = lines.findIndex((line) => !this.spend(line))
    return end < 0 ? lines : lines.slice(0, Math.max(end, 1))
  }

  /** Spends nothing on a line that does not fit. */
  spend({ text, ids, indent = 0 }: Pick<Line, 'text' | 'ids' | 'indent'>): boolean {
    const chars = text.length + indent + 1 + ids.length * (REF.chars - REF_MARK.length)
    const tokens = estimateTokens(text) + 1 + ids.length * REF.tokens
    if (chars > this.#chars || tokens > this.#tokens) return false
    this.#chars -= chars
    this.#tokens -= tokens
    return true
  }
}

/** Tokenisers cut text into short runs of one kind of character, so counting such runs comes close, and errs high. */
function estimateTokens(text: string): number {
  return text.match(RUNS)?.length ?? 0
}
