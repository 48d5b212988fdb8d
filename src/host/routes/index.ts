import * as v from 'valibot'
import { BrowserError } from '../../cdp/errors.ts'
import { MAX_CHOSEN_FILE_BYTES } from '../../protocol/routes.ts'
import { ChosenFiles } from '../panel/chosen-files.ts'
import { Viewers } from '../panel/viewers.ts'
import type { Plugin } from '../plugin.ts'
import { bodyOf, jsonOf, Router } from './router.ts'
import { sendShot } from './shots.ts'
import { streamHandler } from './stream.ts'

function addBrowserRoutes(router: Router): void {
  router.add('GET /status', ({ workspace }) => workspace.browser.refresh())
  router.add('POST /launch', async ({ workspace, sessionId }) => {
    await workspace.browser.start('person')
    if (workspace.settings.get().panelAutoOpenOnLaunch) workspace.part(Viewers).openPanel(sessionId)
    return workspace.browser.status()
  })
  router.add('POST /stop', async ({ workspace }) => {
    await workspace.browser.stop('person')
    return workspace.browser.status()
  })
  router.add('GET /data', ({ workspace }) => ({ workspace: workspace.root }))
  router.add('POST /data/delete', ({ workspace }) => workspace.browser.deleteData())
}

function addFileRoutes(router: Router): void {
  router.addRaw('POST /files', async (request, query) => {
    const { workspace } = await router.sessionOf(query)
    await workspace.browser.require()
    return {
      id: await workspace.part(ChosenFiles).save(query.get('name') ?? '', bodyOf(request, MAX_CHOSEN_FILE_BYTES)),
    }
  })
  router.addRaw('GET /shot', async (_request, query, response) =>
    sendShot((await router.sessionOf(query)).workspace, query.get('file') ?? '', response),
  )
}

/** Settings are the same for all workspaces, so these take no session. */
function addSettingsRoutes(router: Router, { settings }: Plugin): void {
  router.addRaw('GET /settings', () => settings.get())
  router.addRaw('POST /settings', async (request) => {
    const patch = await jsonOf(request)
    if (!v.is(v.record(v.string(), v.unknown()), patch)) {
      throw new BrowserError('bad-arguments', 'the request is not an object', 'Send the settings to change.')
    }
    await settings.update(patch)
    return settings.get()
  })
}

/** Gives the router, for a feature to add its own routes to. */
export function registerRoutes(plugin: Plugin): Router {
  const router = new Router(plugin)
  addBrowserRoutes(router)
  addFileRoutes(router)
  addSettingsRoutes(router, plugin)
  plugin.serve({
    http: (request, response) => router.handle(request, response),
    upgrade: streamHandler(plugin, router),
  })
  return router
}
