import { installDsh } from '../../scripts/lib/packages.mjs'
import { runNode } from '../../scripts/lib/run.mjs'

export function setup() {
  installDsh()
  runNode(['scripts/build.mjs'])
}
