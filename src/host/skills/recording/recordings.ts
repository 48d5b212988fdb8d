import { BrowserError } from '../../../cdp/errors.ts'
import type { RecordingProgress, SkillMessage } from '../../../protocol/skills.ts'
import { Secrets } from '../../guards/secrets.ts'
import { Viewers } from '../../panel/viewers.ts'
import type { RecordedAction } from '../../pipeline/types.ts'
import type { Workspace } from '../../workspace/workspace.ts'
import { MAX_STEPS } from '../file/format.ts'
import { SkillStore } from '../file/store.ts'
import { stepOf } from '../saving/compile.ts'
import { draftSkill, type SkillRequest } from '../saving/draft.ts'
import { sayStep } from '../words.ts'
import { candidatesIn } from './candidates.ts'
import { Recorder } from './recorder.ts'

const LONGEST_STEP = 200

interface Recording {
  recorder: Recorder
  /** Absent once it has stopped. */
  stopListening?: () => void
  /** The input that is being looked at. */
  seeing?: Promise<void>
}

/** The task that the person is showing in each conversation's panel. It lives in memory until it is saved. */
export class Recordings {
  readonly #workspace: Workspace
  readonly #recordings = new Map<string, Recording>()

  constructor(workspace: Workspace) {
    this.#workspace = workspace
  }

  start(sessionId: string): void {
    if (this.#recordings.has(sessionId)) return
    const recording: Recording = { recorder: new Recorder(this.#workspace) }
    recording.stopListening = this.#workspace.part(Viewers).intercept(sessionId, async (tab, input) => {
      recording.seeing = recording.recorder.see(tab, input)
      await recording.seeing
      // Room is left for the checks of the page that saving adds.
      if (recording.recorder.actions.length >= MAX_STEPS * 0.9) await this.stop(sessionId)
      else if (input.type !== 'wheel' && !(input.type === 'mouse' && input.action === 'move')) this.#announce(sessionId)
    })
    this.#recordings.set(sessionId, recording)
    this.#announce(sessionId)
  }

  assertIdle(sessionId: string): void {
    if (!this.#recordings.get(sessionId)?.stopListening) return
    throw new BrowserError('user-in-control', 'a skill is being recorded in this conversation', 'Wait until it ends.', {
      chinese: '这个对话正在录制技能，请先完成或放弃录制。',
    })
  }

  async stop(sessionId: string): Promise<void> {
    const recording = this.#require(sessionId)
    if (!recording.stopListening) return
    recording.stopListening()
    await Promise.allSettled([recording.seeing])
    await recording.recorder.finish()
    recording.stopListening = undefined
    this.#announce(sessionId)
  }

  discard(sessionId: string): void {
    this.#recordings.get(sessionId)?.stopListening?.()
    this.#recordings.delete(sessionId)
    this.#announce(sessionId)
  }

  /** @param without - the numbers of the steps that the person took out. */
  async save(sessionId: string, request: Omit<SkillRequest, 'actions'>, without: number[]): Promise<{ name: string }> {
    await this.stop(sessionId)
    const actions = this.#require(sessionId).recorder.actions.filter(({ number }) => !without.includes(number))
    if (actions.length === 0) throw new BrowserError('bad-arguments', 'the recording has no steps', 'Record it again.')
    const { skill, bytes } = await draftSkill(this.#workspace, { ...request, actions })
    await this.#workspace.part(SkillStore).write(skill.name, bytes)
    this.discard(sessionId)
    return { name: skill.name }
  }

  progressOf(sessionId: string): RecordingProgress | undefined {
    const recording = this.#recordings.get(sessionId)
    if (!recording) return undefined
    const { actions } = recording.recorder
    const stopped = !recording.stopListening
    const isOpen = ({ value }: { value: string }): boolean => this.#workspace.part(Secrets).mask(value) === value
    return {
      stopped,
      steps: actions.map((action) => this.#stepOf(action)),
      candidates: stopped ? candidatesIn(actions).filter(isOpen) : [],
    }
  }

  #stepOf(action: RecordedAction): RecordingProgress['steps'][number] {
    const step = stepOf(this.#workspace, action)
    const replayable = typeof step !== 'string'
    return {
      number: action.number,
      replayable,
      text: sayStep(this.#workspace, replayable ? step : action, LONGEST_STEP),
    }
  }

  #require(sessionId: string): Recording {
    const recording = this.#recordings.get(sessionId)
    if (recording) return recording
    throw new BrowserError('bad-arguments', 'nothing is being recorded', 'Press Record first.')
  }

  #announce(sessionId: string): void {
    const recording = this.progressOf(sessionId)
    this.#workspace.part(Viewers).send<SkillMessage>(sessionId, { type: 'skill-recording', recording })
  }
}
