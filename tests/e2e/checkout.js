import { execFileSync } from 'node:child_process'
import { cpSync, existsSync } from 'node:fs'
import { join } from 'node:path'
import { root } from '../../scripts/setup/paths.mjs'
import { tempDir } from '../support/index.js'

/** A copy, elsewhere, of what a clone would hold if everything were committed now. */
export function copyCheckout(name) {
  const copy = join(tempDir('copy'), name)
  const listed = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-per-directory=.gitignore'], {
    cwd: root,
    encoding: 'utf8',
  })
  const files = listed.split('\0').filter((file) => file && existsSync(join(root, file)))
  for (const file of files) cpSync(join(root, file), join(copy, file))
  return copy
}
