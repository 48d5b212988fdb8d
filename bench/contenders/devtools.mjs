import { join } from 'node:path'
import { groupFields } from './contender.mjs'
import { McpContender } from './mcp.mjs'

export class DevtoolsMcp extends McpContender {
  name = 'Chrome DevTools MCP'
  /** The open pages, the current one last. */
  pageIds = [1]

  async start(modules) {
    const cli = join(modules, 'chrome-devtools-mcp/out/Default/gen/src/bin/chrome-devtools-mcp.js')
    const quiet = ['--no-usage-statistics', '--no-performance-crux']
    await this.connect(modules, (endpoint) => [cli, '--browserUrl', endpoint, ...quiet], {
      CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1',
    })
    await this.call('list_pages')
  }

  refPattern = (role, name) => `uid=(\\S+) ${role} "${name}"`
  onPage = (tool, args) => this.call(tool, { pageId: this.pageIds.at(-1), ...args })
  snapshot = () => this.onPage('take_snapshot')
  readAll = this.snapshot
  search = this.snapshot
  closeTab = () => this.call('close_page', { pageId: this.pageIds.pop() })

  async open(url) {
    await this.onPage('navigate_page', { url })
    return this.snapshot()
  }

  async openTab(url) {
    const pages = await this.call('new_page', { url })
    this.pageIds.push(Number(/^(\d+):.*\[selected\]/m.exec(pages)[1]))
    return this.snapshot()
  }

  async act(actions) {
    const groups = groupFields(actions)
    let result
    for (const group of groups) result = await this.perform(group, group === groups.at(-1))
    return result
  }

  async perform(group, includeSnapshot) {
    const [{ kind, ref: uid, text: value, submit }] = group
    if (kind === 'click') return this.onPage('click', { uid, includeSnapshot })
    if (submit) {
      await this.onPage('fill', { uid, value })
      return this.onPage('press_key', { key: 'Enter', includeSnapshot })
    }
    if (group.length === 1) return this.onPage('fill', { uid, value, includeSnapshot })
    const elements = group.map(({ ref, text }) => ({ uid: ref, value: text }))
    return this.onPage('fill_form', { elements, includeSnapshot })
  }

  async saveText() {
    const filePath = join(this.folder, 'export.txt')
    await this.onPage('take_snapshot', { filePath })
    return filePath
  }
}
