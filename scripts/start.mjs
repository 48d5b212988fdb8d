// npm start: the real `dsh web` with this checkout's plugin, in a home of its own, beside the demo site.
// Arguments go to `dsh web`, as in `npm start -- --port 4000 --no-open`.
import { on, once } from 'node:events'
import { existsSync, globSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { PASSWORD, serveDemo, USERS } from '../demo/server.js'
import { addressIn, callApi } from './setup/dsh-api.mjs'
import { installDsh } from './setup/packages.mjs'
import { addPlugin, dshBin, localHome, root, toolEnv } from './setup/paths.mjs'
import { main, runNode, supervise } from './setup/run.mjs'
import { ensureChrome } from './setup/system.mjs'

const DSH_PORT = 3080
const DEMO_PORT = 3081
const workspace = join(root, '.local/demo')

/** The port if it is free, or else 0 for any other. */
async function preferPort(port) {
  const probe = createServer().listen(port, '127.0.0.1')
  try {
    await once(probe, 'listening')
  } catch {
    return 0
  }
  await once(probe.close(), 'close')
  return port
}

/** Copies the sample skills. One that is there already keeps its edits, and only follows the demo to its new port. */
function copySampleSkills(demoUrl) {
  const [from, to] = [join(root, 'demo/skills'), join(workspace, '.workspace-browser/skills')]
  const portNote = join(root, '.local/demo-url')
  const lastUrl = existsSync(portNote) ? readFileSync(portNote, 'utf8') : demoUrl
  mkdirSync(to, { recursive: true })
  for (const name of globSync('*.md', { cwd: from })) {
    const [folder, url] = existsSync(join(to, name)) ? [to, lastUrl] : [from, `http://127.0.0.1:${DEMO_PORT}`]
    writeFileSync(join(to, name), readFileSync(join(folder, name), 'utf8').replaceAll(url, demoUrl))
  }
  writeFileSync(portNote, demoUrl)
}

async function startDsh(args, env) {
  const hasPort = args.some((arg) => arg.startsWith('--port'))
  const port = hasPort ? [] : ['--port', String(await preferPort(DSH_PORT))]
  const options = { cwd: workspace, env, stdio: ['ignore', 'pipe', 'inherit'] }
  const { stdout } = supervise(process.execPath, [dshBin, 'web', ...port, ...args], options)
  stdout.pipe(process.stdout)
  let output = ''
  for await (const [text] of on(stdout, 'data')) {
    output += text
    if (addressIn(output)) return addressIn(output)
  }
}

await main(async () => {
  await ensureChrome()
  installDsh()
  runNode(['scripts/build.mjs'])
  const env = { ...toolEnv(), DSH_HOME: localHome }
  runNode([dshBin, ...addPlugin('web'), '--loglevel=error'], { env })

  const demo = await serveDemo(await preferPort(DEMO_PORT))
  copySampleSkills(demo.url())
  const address = await startDsh(process.argv.slice(2), env)
  await callApi(address, 'workspace.create', { path: workspace })

  console.log(`
  DSH         ${address}
  Demo site   ${demo.url()}   (sign in as ${USERS[0]}, password ${PASSWORD})

  In DSH, in the workspace "demo", send:  /browser ${demo.url()}
  The model needs a key: set DEEPSEEK_API_KEY, or enter one in DSH's settings. The browser and its panel need none.
  Ctrl-C stops DSH and the demo site.
`)
})
