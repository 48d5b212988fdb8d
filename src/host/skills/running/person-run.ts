import { Viewers } from '../../panel/viewers.ts'
import type { Caller } from '../../pipeline/types.ts'
import { SkillStore } from '../file/store.ts'
import { Recordings } from '../recording/recordings.ts'
import type { Replay } from './replay.ts'
import { Runs } from './runs.ts'
import { checkRows } from './values.ts'

/** A run with no model. It shows and asks in the panel, and lasts until it ends or is stopped there. */
export async function startForPerson(
  { workspace, sessionId, readOnly }: Pick<Caller, 'workspace' | 'sessionId' | 'readOnly'>,
  name: string,
  rows: Record<string, unknown>[],
): Promise<{ ended: Promise<Replay> }> {
  // A mistake in the values must not cost a browser window.
  checkRows((await workspace.part(SkillStore).requireUsable(name)).skill, rows)
  workspace.part(Recordings).assertIdle(sessionId)
  const viewers = workspace.part(Viewers)
  viewers.openPanel(sessionId)
  await workspace.browser.start('person')
  const caller = { workspace, sessionId, readOnly, signal: new AbortController().signal, ask: viewers.ask(sessionId) }
  return workspace.part(Runs).start(caller, name, rows)
}
