import { execFile } from 'node:child_process'
import { globSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { launchChromium, removeFolder, scratchFolder } from '../chromium.mjs'
import { expectShown } from '../sample.mjs'
import { Contender } from './contender.mjs'

const VERBS = { click: 'click', type: 'fill', select: 'select' }

/** The native binary with its daemon warm. An action and its snapshot go in one `batch`, which is one call. */
export class AgentBrowser extends Contender {
  name = 'agent-browser'
  /** `interactive` leaves out body text; `read` also looks for words in the page's filtered text; `delta` shows an action's changes. */
  routes = ['default', 'interactive', 'read', 'interactive delta', 'read delta']

  async start(modules) {
    this.package = join(modules, 'agent-browser')
    // npm installs only this platform's binary.
    this.binary = join(modules, globSync('@agent-browser/cli-*/bin/agent-browser*', { cwd: modules })[0])
    this.chromium = await launchChromium()
    this.port = this.chromium.port
    this.folder = scratchFolder()
    await this.run(['connect', String(this.port)])
  }

  async run(args, input) {
    const env = {
      HOME: this.folder,
      AGENT_BROWSER_NO_VERSION_CHECK: '1',
      AGENT_BROWSER_SKILLS_DIR: join(this.package, 'skill-data'),
    }
    const running = promisify(execFile)(this.binary, args, { cwd: this.folder, env, maxBuffer: 2 ** 28 })
    running.child.stdin.end(input)
    // A batch goes on after a command fails, and prints what the rest gave. The measure's own check judges that.
    const { stdout, stderr } = await running.catch((failure) => failure)
    return stdout + stderr
  }

  batch = async (...commands) => this.record(commands, await this.run(['batch'], JSON.stringify(commands)))
  uses = (way) => this.route.includes(way)
  view = () => [
    'snapshot',
    ...(this.uses('default') ? [] : ['-i']),
    ...(this.uses('delta') ? ['--delta', '--full'] : []),
  ]
  changes = () => this.view().filter((word) => word !== '--full')
  refPattern = (role, name) => `${role} "${name}"[^\\n]*?ref=(\\w+)`
  open = (url, awaited) => this.batch(['open', url], ...waitFor(awaited), ...(this.uses('read') ? [] : [this.view()]))
  openTab = (url) => this.batch(['tab', 'new', url], ...(this.uses('read') ? [] : [this.view()]))
  /** Its refs do not outlast a change of tab. */
  closeTab = () => this.batch(['tab', 'close'], this.view())
  snapshot = () => this.batch(['snapshot'])
  readAll = this.snapshot

  search(words, { controls = false } = {}) {
    if (controls) return this.batch(this.view())
    return this.uses('default') ? this.snapshot() : this.batch(['read', '--filter', words[0]])
  }

  act(actions, awaited) {
    const commands = actions.flatMap(({ kind, ref, text, submit }) => [
      [VERBS[kind], `@${ref}`, ...(text === undefined ? [] : [text])],
      ...(submit ? [['press', 'Enter']] : []),
    ])
    return this.batch(...commands, ...waitFor(awaited), this.changes())
  }

  /** As a model would with `read > export.md`: the text does not pass through its context. */
  async saveText() {
    const path = join(this.folder, 'export.md')
    writeFileSync(path, await this.run(['read']))
    this.record('read > export.md', '')
    return path
  }

  /** Its MCP server's definitions are several times larger than the skill and the guide that its CLI needs. */
  async definitions() {
    const skill = readFileSync(join(this.package, 'skills/agent-browser/SKILL.md'), 'utf8')
    const guide = await this.run(['skills', 'get', 'core'])
    expectShown(guide, 'snapshot')
    return skill + guide
  }

  async close() {
    await this.run(['close'])
    await this.chromium.close()
    removeFolder(this.folder)
  }
}

/** It never waits by itself: its guide has the model name a text, or else ask for a quiet network. */
function waitFor(awaited) {
  if (!awaited) return []
  return [['wait', ...(awaited.text ? ['--text', awaited.text] : ['--load', 'networkidle']), '--timeout', '3000']]
}
