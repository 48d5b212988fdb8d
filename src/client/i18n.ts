import type { Language } from '../protocol/language.ts'
import { Store, useStore } from './store.ts'

export type Translate<Key extends string> = (key: Key, values?: Record<string, string | number>) => string

/** Follows DSH's language. */
export const language = new Store<Language>('zh')

/** The Chinese dictionary gives the keys, and the English one must have the same. `{name}` is a placeholder. */
export function defineDictionary<Key extends string>(
  zh: Record<Key, string>,
  en: Record<NoInfer<Key>, string>,
): { t: Translate<Key>; useT(): Translate<Key>; has(key: string): key is Key } {
  const t: Translate<Key> = (key, values = {}) =>
    ({ zh, en })[language.get()][key].replace(/\{(\w+)\}/g, (whole, name) => String(values[name] ?? whole))
  return {
    t,
    useT() {
      useStore(language)
      return t
    },
    has: (key): key is Key => Object.hasOwn(zh, key),
  }
}
