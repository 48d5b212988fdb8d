import { once } from 'node:events'
import { realpathSync } from 'node:fs'
import { createServer } from 'node:http'
import { createRequire } from 'node:module'
import { pathToFileURL } from 'node:url'
import * as plugin from '../../lib/index.js'
import { dshBin } from '../../scripts/setup/paths.mjs'
import { onTestEnd, tempDir } from '../support/index.js'

const { Context } = await import(pathToFileURL(createRequire(realpathSync(dshBin)).resolve('@deepseek-ai/cordis')))

/** Like DSH's web server. `admitted` stands for the login check that the newest hosts make themselves. */
async function webServer(admitted) {
  const routes = {}
  const server = createServer((request, response) => routes.http(request, response, admitted?.(request)))
  server.on('upgrade', (request, socket, head) => routes.upgrade(request, socket, head, admitted?.(request)))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestEnd(() => server.close().closeAllConnections())
  const add = (kind) => (route) => {
    routes[kind] = route.handler
    return () => delete routes[kind]
  }
  return { port: server.address().port, register: add('http'), registerUpgrade: add('upgrade') }
}

/**
 * The built plugin on the real Cordis, among doubles of the services of a DSH that cannot be installed yet.
 * It has one stored session, `s1`, in one workspace.
 */
export async function startNewerHost({ services = () => ({}), config = {}, admitted } = {}) {
  process.env.DSH_HOME = tempDir('home')
  const header = { id: 's1', cwd: tempDir('ws') }
  const ctx = new Context()
  const tools = new Map()
  const host = { ctx, tools }
  const doubles = {
    tools: {
      register(tool) {
        tools.set(tool.name, tool)
        return () => tools.delete(tool.name)
      },
    },
    systemPrompt: { section: () => () => {} },
    sessionPersistence: { stat: async (id) => (id === header.id ? { header } : undefined) },
    workspaceRegistry: { list: () => [{ path: header.cwd, sessionIds: [header.id] }] },
    webServer: await webServer(admitted),
    ...services(host),
  }
  for (const [name, service] of Object.entries(doubles)) ctx.provide(name, service)
  host.fiber = await ctx.plugin(plugin, config)
  onTestEnd(() => host.fiber.dispose())
  host.agent = { session: { header } }
  host.routeUrl = (path) => `http://127.0.0.1:${doubles.webServer.port}/dsh-workspace-browser${path}?session=s1`
  return host
}
