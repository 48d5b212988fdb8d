export type Language = 'zh' | 'en'

/** Every language but Chinese gets English. */
export function languageOfTag(tag: string): Language {
  return /^zh/i.test(tag) ? 'zh' : 'en'
}
