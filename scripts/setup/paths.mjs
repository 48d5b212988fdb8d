import { delimiter, dirname, join, resolve } from 'node:path'

export const root = resolve(import.meta.dirname, '../..')

/** The entry point of the pinned DSH. */
export const dshBin = join(root, 'tests/host/node_modules/@deepseek-ai/dsh/lib/bin.js')

/** The arguments that install a plugin. On Windows DSH hands them to a shell unquoted, which splits a path at spaces. */
export function addPlugin(profile, source = `link:${root}`, platform = process.platform) {
  return ['plugin', '--profile', profile, 'add', platform === 'win32' ? `"${source}"` : source]
}

/** The environment with this Node and the project's tools first on PATH: `dsh plugin` runs `pnpm` from there. */
export function toolEnv() {
  // Windows spells it Path, and a child that is given both spellings sees only one.
  const key = Object.keys(process.env).find((name) => name.toUpperCase() === 'PATH') ?? 'PATH'
  const folders = [dirname(process.execPath), join(root, 'node_modules/.bin'), process.env[key]]
  return { ...process.env, [key]: folders.join(delimiter) }
}

/** The DSH home that `npm start` uses, so that the person's own is left alone. */
export const localHome = join(root, '.local/dsh-home')
