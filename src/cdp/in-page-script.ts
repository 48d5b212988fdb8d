import { readFileSync } from 'node:fs'

const scripts = new Map<string, string>()

/** The built text of `<name>.entry.ts`, which declares `api`. It lies beside the host bundle and is read at first use. */
export function inPageScript(name: string): string {
  const text = scripts.get(name) ?? readFileSync(new URL(`./in-page/${name}.js`, import.meta.url), 'utf8')
  scripts.set(name, text)
  return text
}
