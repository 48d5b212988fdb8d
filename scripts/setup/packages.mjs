import { createHash } from 'node:crypto'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { root } from './paths.mjs'
import { run, runNode } from './run.mjs'

/** Calls `install` unless the folder's node_modules came from this very lockfile. */
function installOnce(folder, lockfile, install) {
  const stamp = join(folder, 'node_modules/.installed-lockfile')
  const digest = createHash('sha256')
    .update(readFileSync(join(folder, lockfile)))
    .digest('hex')
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return
  install()
  writeFileSync(stamp, digest)
}

export function installProject() {
  installOnce(root, 'package-lock.json', () => {
    console.log("Installing the project's packages")
    run('npm ci --include=dev --ignore-scripts=false --no-audit --no-fund', [], { shell: true })
  })
}

/** Installs the pinned DSH. */
export function installDsh() {
  const folder = join(root, 'tests/host')
  installOnce(folder, 'pnpm-lock.yaml', () => {
    console.log('Installing DSH')
    const flags = ['--frozen-lockfile', '--ignore-scripts', '--config.confirm-modules-purge=false', '--loglevel=error']
    runNode([join(root, 'node_modules/pnpm/bin/pnpm.mjs'), 'install', ...flags], { cwd: folder })
  })
}
