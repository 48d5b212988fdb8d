// Usage: bootstrap.mjs <script> [arguments]. Installs the project's packages, then runs the script.
// This file and its imports must run with nothing installed.
import { installProject } from './setup/packages.mjs'
import { main, SetupError, supervise } from './setup/run.mjs'

await main(() => {
  // npm only warns about `engines`, and the scripts would then fail with no word of the cause.
  if (Number.parseInt(process.versions.node, 10) < 26) {
    throw new SetupError(`This needs Node.js 26 or later, and this is ${process.version}.`)
  }
  installProject()
  // A process of its own, so that the script is the entry point for `import.meta.main` and `process.argv`.
  supervise(process.execPath, process.argv.slice(2))
})
