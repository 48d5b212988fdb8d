import { BrowserError, messageOf } from '../../cdp/errors.ts'
import type { MentionKind } from '../../protocol/mentions.ts'
import { runBrowserCommand } from '../command/browser.ts'
import type { Log, MentionExpander, Plugin, SubcommandHandler } from '../plugin.ts'
import type { Workspace } from '../workspace/workspace.ts'
import { Workspaces } from '../workspace/workspaces.ts'
import { askThrough } from './ask.ts'
import { registerCommand } from './command.ts'
import { languageReader } from './language.ts'
import { expandMentions } from './mentions.ts'
import { modelOf } from './model.ts'
import { serve } from './serve.ts'
import { directoryOf, headerOf } from './sessions.ts'
import { connectSettings } from './settings.ts'
import { registerTool } from './tools.ts'
import type { Context, Session, SessionHeader } from './types.ts'

function logOf(ctx: Context): Log {
  const logger = ctx.logger('workspace-browser')
  return {
    warn(message) {
      logger.warn('%s', message)
      // DSH prints its own log nowhere by default.
      console.warn(`workspace-browser: ${message}`)
    },
  }
}

/** Builds the plugin's view of whichever DSH it was loaded into. */
export function connect(ctx: Context, config: object): Plugin {
  const log = logOf(ctx)
  const settings = connectSettings(ctx, config, log)
  let acceptLanguage: string | undefined
  const host = { ownPort: () => ctx.get('webServer')?.port, language: languageReader(ctx, () => acceptLanguage) }
  const workspaces = new Workspaces(settings, log, host)
  const expanders = new Map<MentionKind, MentionExpander>()
  const subcommands: [RegExp, SubcommandHandler][] = []
  const disposers: (() => void | Promise<void>)[] = [() => workspaces.dispose()]
  const unloading = new AbortController()

  const workspaceOf = async (header: SessionHeader): Promise<Workspace> =>
    workspaces.forDirectory(await directoryOf(ctx, header))

  const isReadOnly = (session: Session | undefined): boolean =>
    session !== undefined && ctx.get('sandboxPolicy')?.resolve({ session }).mode === 'read-only'

  const plugin: Plugin = {
    settings,
    workspaces,
    async workspaceOfSession(sessionId) {
      const header = await headerOf(ctx, sessionId)
      return header && workspaceOf(header)
    },
    isReadOnly: (sessionId) => isReadOnly(ctx.get('sessions')?.get(sessionId)),
    callerOf: async (agent, signal) => ({
      sessionId: agent.session.header.id,
      workspace: await workspaceOf(agent.session.header),
      signal: AbortSignal.any([signal, unloading.signal]),
      ask: askThrough(ctx, agent, host.language),
      readOnly: isReadOnly(agent.session),
      model: modelOf(ctx, agent),
    }),
    registerTool: (tool) => registerTool(ctx, tool, plugin.callerOf),
    serve: (routes) =>
      serve(ctx, routes, (request) => {
        acceptLanguage = request.headers['accept-language'] ?? acceptLanguage
      }),
    expandMentions: (kind, expand) => expanders.set(kind, expand),
    addSubcommand: (pattern, handler) => subcommands.push([pattern, handler]),
    onUnload: (dispose) => disposers.unshift(dispose),
  }

  expandMentions(ctx, expanders, plugin.workspaceOfSession)
  registerCommand(ctx, plugin.callerOf, (line, invocation) => {
    for (const [pattern, handler] of subcommands) {
      const match = pattern.exec(line)
      if (match) return handler(match, invocation)
    }
    return runBrowserCommand(line, invocation)
  })
  ctx.effect(() => async () => {
    unloading.abort(new BrowserError('cancelled', 'the browser plugin was unloaded', 'Try again once it is back.'))
    for (const dispose of disposers) {
      await Promise.resolve()
        .then(dispose)
        .catch((error) => log.warn(`while unloading: ${messageOf(error)}`))
    }
  })
  return plugin
}
