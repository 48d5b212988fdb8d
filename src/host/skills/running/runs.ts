import { BrowserError } from '../../../cdp/errors.ts'
import type { RunProgress, SkillMessage } from '../../../protocol/skills.ts'
import { Secrets } from '../../guards/secrets.ts'
import { Viewers } from '../../panel/viewers.ts'
import type { Caller } from '../../pipeline/types.ts'
import type { Workspace } from '../../workspace/workspace.ts'
import { SkillStore } from '../file/store.ts'
import { SkillWatcher } from '../file/watcher.ts'
import { saidBySite } from '../refusal/check.ts'
import { sayStep } from '../words.ts'
import { Replay } from './replay.ts'
import { checkRows } from './values.ts'

const LONGEST_STEP = 200
const MOST_RESULTS_KEPT = 20

interface Run {
  replay: Replay
  stop: AbortController
  ended: boolean
}

/** The skill that each conversation is running, whoever started it, and the outcome of its last one. */
export class Runs {
  readonly #workspace: Workspace
  readonly #runs = new Map<string, Run>()

  constructor(workspace: Workspace) {
    this.#workspace = workspace
  }

  /** Throws if the skill cannot run with these values. Otherwise it has begun, and `ended` follows it. */
  async start(caller: Caller, name: string, rows: Record<string, unknown>[]): Promise<{ ended: Promise<Replay> }> {
    const { sessionId } = caller
    const file = await this.#workspace.part(SkillStore).requireUsable(name)
    const replay = new Replay(file, checkRows(file.skill, rows), () => this.#announce(sessionId))
    this.assertIdle(sessionId)
    const run: Run = { replay, stop: new AbortController(), ended: false }
    this.#runs.delete(sessionId)
    this.#runs.set(sessionId, run)
    const ended = [...this.#runs].filter(([, each]) => each.ended)
    for (const [oldest] of ended.slice(0, -MOST_RESULTS_KEPT)) this.#runs.delete(oldest)
    return { ended: this.#follow({ ...caller, signal: AbortSignal.any([caller.signal, run.stop.signal]) }, run) }
  }

  assertIdle(sessionId: string): void {
    if (this.#runs.get(sessionId)?.ended !== false) return
    throw new BrowserError('user-in-control', 'a skill is running in this conversation', 'Wait until it ends.', {
      chinese: '这个对话里有技能正在运行，请等它结束。',
    })
  }

  /** Stops a running skill, or forgets one that has ended. */
  stop(sessionId: string): void {
    const run = this.#runs.get(sessionId)
    run?.stop.abort(new BrowserError('cancelled', 'the person stopped the skill', 'Ask what they want next.'))
    if (run?.ended) this.#runs.delete(sessionId)
    this.#announce(sessionId)
  }

  progressOf(sessionId: string): RunProgress | undefined {
    const run = this.#runs.get(sessionId)
    if (!run) return undefined
    const { rows, values, skill } = run.replay
    const row = rows.at(-1)
    const mask = (text: string): string => this.#workspace.part(Secrets).mask(text)
    return {
      skill: skill.name,
      running: !run.ended,
      steps: (row?.steps ?? skill.steps).map((step) => sayStep(this.#workspace, step, LONGEST_STEP)),
      finished: row?.finished ?? 0,
      passedOver: row?.passedOver ?? [],
      rowCount: values.length,
      row: rows.length,
      failures: rows.flatMap(({ error, finished }, index) => {
        if (!error) return []
        const { code, seen } = error
        return { row: index + 1, step: finished + 1, code, reason: mask(seen), said: mask(saidBySite(error)) }
      }),
      read: run.replay.read,
    }
  }

  dispose(): void {
    for (const sessionId of [...this.#runs.keys()]) this.stop(sessionId)
  }

  async #follow(caller: Caller, run: Run): Promise<Replay> {
    this.#announce(caller.sessionId)
    try {
      await run.replay.run(caller)
      return run.replay
    } finally {
      run.ended = true
      this.#announce(caller.sessionId)
      // The person may have waived its questions on the way.
      this.#workspace.part(SkillWatcher).announce()
    }
  }

  #announce(sessionId: string): void {
    const viewers = this.#workspace.part(Viewers)
    if (!viewers.isConnected(sessionId)) return
    viewers.send<SkillMessage>(sessionId, { type: 'skill-run', run: this.progressOf(sessionId) })
  }
}
