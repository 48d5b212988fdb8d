import { type Language, languageOfTag } from '../../protocol/language.ts'
import type { Context } from './types.ts'

/** The language of DSH's page: the person's choice, else their browser's, else this machine's. */
function languageOf(ctx: Context, acceptLanguage: string | undefined): Language {
  const sections = ctx.get('settings')?.describe()
  const locale = sections?.find((section) => section.ns === 'locale')?.value as { preference?: string } | undefined
  const tag = locale?.preference ?? acceptLanguage ?? Intl.DateTimeFormat().resolvedOptions().locale
  return languageOfTag(tag)
}

/** DSH takes a millisecond to describe its settings, so the lines of one list share one answer. */
export function languageReader(ctx: Context, acceptLanguage: () => string | undefined): () => Language {
  let language: Language | undefined
  return () => {
    if (!language) queueMicrotask(() => (language = undefined))
    language ??= languageOf(ctx, acceptLanguage())
    return language
  }
}
