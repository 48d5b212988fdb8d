import { createRequire } from 'node:module'
import { join } from 'node:path'
import { launchChromium, removeFolder, scratchFolder } from '../chromium.mjs'
import { Contender } from './contender.mjs'

/** A peer that is an MCP server, run over stdio and attached to a Chromium of its own. */
export class McpContender extends Contender {
  async connect(modules, argumentsFor, env) {
    const require = createRequire(join(modules, 'peers'))
    const { Client } = require('@modelcontextprotocol/sdk/client/index.js')
    const { StdioClientTransport } = require('@modelcontextprotocol/sdk/client/stdio.js')
    this.chromium = await launchChromium()
    this.port = this.chromium.port
    this.folder = scratchFolder()
    this.client = new Client({ name: 'benchmark', version: '1' })
    const args = argumentsFor(`http://127.0.0.1:${this.port}`)
    await this.client.connect(
      new StdioClientTransport({ command: process.execPath, args, env, cwd: this.folder, stderr: 'ignore' }),
    )
  }

  async call(name, args = {}) {
    const { content, isError } = await this.client.callTool({ name, arguments: args })
    const text = content.map((part) => part.text).join('\n')
    if (isError) throw new Error(`${name}: ${text}`)
    return this.record({ name, args }, text)
  }

  async definitions() {
    const { tools } = await this.client.listTools()
    return JSON.stringify(tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema })))
  }

  async close() {
    await this.client.close()
    await this.chromium.close()
    removeFolder(this.folder)
  }
}
