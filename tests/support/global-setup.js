import { installPinned } from '../../scripts/lib/packages.mjs'
import { runNode } from '../../scripts/lib/run.mjs'

export function setup() {
  installPinned('tests/host')
  runNode(['scripts/build.mjs'])
}
