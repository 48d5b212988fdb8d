import type { Context, SessionHeader } from './types.ts'

/** Finds a live session, or one that has not been opened since DSH started. */
export async function headerOf(ctx: Context, sessionId: string): Promise<SessionHeader | undefined> {
  const live = ctx.get('sessions')?.get(sessionId)
  if (live) return live.header
  const stored = ctx.get('sessionPersistence')
  if (stored?.stat) return (await stored.stat(sessionId))?.header
  return (await stored?.list())?.find((header) => header.id === sessionId)
}

/** The directory whose browser a session uses, or `undefined` if the session belongs to no workspace. */
export async function directoryOf(ctx: Context, header: SessionHeader): Promise<string | undefined> {
  const workspaces = ctx.get('workspaceRegistry')?.list()
  if (!workspaces || workspaces.some(({ sessionIds }) => sessionIds.includes(header.id))) return header.cwd
  // A subagent is listed nowhere, and works in the browser of the session that started it.
  const parent = header.parentSession && (await headerOf(ctx, header.parentSession))
  return parent ? directoryOf(ctx, parent) : undefined
}
