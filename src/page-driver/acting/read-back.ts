/** `formatted`: the field added or dropped only separators, or wrote the same number or letters its own way. */
export type ReadBack = 'same' | 'formatted' | 'different'

const COMPARED_END = 100
const NUMBER = /^[^\p{L}\p{N}-]?\s?-?[\d,]*\.?\d+\s?%?$/u

export function compareReadBack(asked: string, holds: string): ReadBack {
  const [wanted, found] = [plain(asked), plain(holds)]
  if (wanted === found) return 'same'
  if (NUMBER.test(wanted) && NUMBER.test(found) && /\D/.test(wanted + found)) {
    return numberIn(wanted) === numberIn(found) ? 'formatted' : 'different'
  }
  const [bare, shown] = [withoutSeparators(wanted), withoutSeparators(found)]
  return bare !== '' && bare === shown ? 'formatted' : 'different'
}

/** A field that cuts its text off keeps the start. An editor that has scrolled to the caret shows the end. */
export function showsOnlyTheEnd(asked: string, holds: string): boolean {
  const [wanted, found] = [plain(asked), plain(holds)]
  return found.length >= COMPARED_END && found.length < wanted.length && wanted.endsWith(found.slice(-COMPARED_END))
}

/** Editors turn spaces into no-break ones and lines into paragraphs. */
function plain(text: string): string {
  return text
    .replace(/\s*[\r\n]\s*/g, '\n')
    .replace(/[^\S\n]+/g, ' ')
    .trim()
}

function numberIn(text: string): number {
  return Number(text.replace(/[^\d.-]/g, ''))
}

/** What masks put between the characters of phone, card and date fields. */
function withoutSeparators(text: string): string {
  const digitsOnly = !/\p{L}/u.test(text)
  return text.toLowerCase().replace(digitsOnly ? /[\s()/:.-]/g : /[\s-]/g, '')
}
