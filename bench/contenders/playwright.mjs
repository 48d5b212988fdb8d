import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { groupFields } from './contender.mjs'
import { McpContender } from './mcp.mjs'

export class PlaywrightMcp extends McpContender {
  name = 'Playwright MCP'
  /** A large snapshot comes as a link to a file. The default route reads the file; `find` searches instead. */
  routes = ['default', 'find']
  flags = []

  start(modules) {
    const cli = join(modules, '@playwright/mcp/cli.js')
    return this.connect(modules, (endpoint) => [cli, '--cdp-endpoint', endpoint, ...this.flags])
  }

  refPattern = (role, name) => `${role} "${name}"[^\\n]*?\\[ref=(\\w+)\\]`

  async observe(result) {
    if (this.route === 'find' || /```(yaml|diff)/.test(result)) return result
    const file = /\[Snapshot\]\((.+?)\)/.exec(result)?.[1]
    return file ? this.record({ read: file }, readFileSync(join(this.folder, file), 'utf8')) : this.snapshot()
  }

  open = async (url) => this.observe(await this.call('browser_navigate', { url }))
  openTab = async (url) => this.observe(await this.call('browser_tabs', { action: 'new', url }))
  closeTab = () => this.call('browser_tabs', { action: 'close' })
  snapshot = () => this.call('browser_snapshot')
  readAll = this.snapshot

  async search(words) {
    if (this.route !== 'find') return this.snapshot()
    // The reply repeats the query, which must not pass for a match.
    return (await this.call('browser_find', { regex: words.join('|') })).replace(/^(Found|No) .*/m, '')
  }

  async act(actions) {
    let result
    for (const group of groupFields(actions)) result = await this.perform(group)
    return this.observe(result)
  }

  perform(group) {
    const [{ kind, ref: target, text, submit }] = group
    if (kind === 'click') return this.call('browser_click', { target })
    if (kind === 'type' && group.length === 1) return this.call('browser_type', { target, text, submit })
    const fields = group.map(({ kind, ref, text }) => ({
      target: ref,
      name: ref,
      type: kind === 'select' ? 'combobox' : 'textbox',
      value: text,
    }))
    return this.call('browser_fill_form', { fields })
  }

  async saveText() {
    await this.call('browser_snapshot', { filename: 'export.md' })
    return join(this.folder, 'export.md')
  }
}

/** Without its fixed pauses it is much quicker, and no longer sees what a timer does. */
export class PlaywrightMcpUnsettled extends PlaywrightMcp {
  name = 'Playwright MCP, no settling'
  flags = ['--timeout-settle', '0']
}
