// Usage: bootstrap.mjs <script> [arguments]. Installs the project's packages, then runs the script on the pinned Node.
// This file and its imports must run on Node 20 with nothing installed.
import { join } from 'node:path'
import { installProject } from './setup/packages.mjs'
import { root } from './setup/paths.mjs'
import { main, supervise } from './setup/run.mjs'

await main(() => {
  installProject()
  const node = join(root, 'node_modules/node/bin', process.platform === 'win32' ? 'node.exe' : 'node')
  supervise(node, process.argv.slice(2))
})
