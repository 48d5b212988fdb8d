import { execSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

const cache = join(homedir(), '.cache', 'dsh-workspace-browser')

/** The cache folder for `content`, which `fill` makes once. It appears whole or not at all, so runs may overlap. */
export function cachedFolder(name, content, fill) {
  const folder = join(cache, `${name}-${createHash('sha256').update(content).digest('hex').slice(0, 12)}`)
  if (existsSync(folder)) return folder
  mkdirSync(cache, { recursive: true })
  const draft = mkdtempSync(`${folder}-`)
  try {
    fill(draft)
    if (!existsSync(folder)) renameSync(draft, folder)
  } finally {
    rmSync(draft, { recursive: true, force: true })
  }
  return folder
}

/** Installs the package at `source` (a folder URL) from its lockfile with scripts off, and gives its node_modules. */
export function installPackages(name, source) {
  const file = (base) => fileURLToPath(new URL(base, source))
  const folder = cachedFolder(name, readFileSync(file('package-lock.json')), (draft) => {
    for (const base of ['package.json', 'package-lock.json']) copyFileSync(file(base), join(draft, base))
    execSync('npm ci --ignore-scripts --no-audit --no-fund', { cwd: draft, stdio: 'pipe' })
  })
  return join(folder, 'node_modules')
}

export const installCorpus = () => installPackages('corpus', new URL('.', import.meta.url))
