import { installDsh } from '../../scripts/setup/packages.mjs'
import { runNode } from '../../scripts/setup/run.mjs'

export function setup() {
  installDsh()
  runNode(['scripts/build.mjs'])
}
