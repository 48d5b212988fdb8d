import type { Protocol } from 'devtools-protocol'
import type { CdpConnection } from './connection.ts'
import { ignoreGone } from './errors.ts'
import type { CdpSession } from './session.ts'

/** The frames in a session's own process, its top one first. */
export async function frameIdsOf(session: CdpSession): Promise<string[]> {
  const idsIn = ({ frame, childFrames = [] }: Protocol.Page.FrameTree): string[] => [
    frame.id,
    ...childFrames.flatMap(idsIn),
  ]
  return idsIn((await session.send('Page.getFrameTree')).frameTree)
}

/** Reports each out-of-process frame directly under a session, now and later. Chrome does not pause them. */
export function attachToFrames(
  session: CdpSession,
  attached: (event: Protocol.Target.AttachedToTargetEvent) => unknown,
): Promise<unknown> {
  session.on('Target.attachedToTarget', attached)
  return session.send('Target.setAutoAttach', {
    autoAttach: true,
    waitForDebuggerOnStart: false,
    flatten: true,
    filter: [{ type: 'iframe' }],
  })
}

export interface FrameScript {
  source: string
  /** Of the isolated world, and of the function in it that sends a string to `receive`. */
  name: string
  receive(payload: string): void
}

/** Runs a script in an isolated world of every frame under a session, now and after each navigation. */
export function runInEveryFrame(connection: CdpConnection, session: CdpSession, script: FrameScript): void {
  const { source, name, receive } = script
  // `Runtime.enable` would renew the binding by itself, but sites can detect it and then refuse a sign-in.
  const bind = (): unknown => session.send('Runtime.addBinding', { name, executionContextName: name }).catch(ignoreGone)
  session.on('Runtime.bindingCalled', ({ payload }) => receive(payload))
  session.on('Page.frameNavigated', bind)
  session.send('Page.enable').catch(ignoreGone)
  session
    .send('Page.addScriptToEvaluateOnNewDocument', { source, worldName: name, runImmediately: true })
    .then(bind, ignoreGone)
  attachToFrames(session, ({ sessionId }) => runInEveryFrame(connection, connection.session(sessionId), script)).catch(
    ignoreGone,
  )
}
