import type { Intent } from '../pipeline/types.ts'

const RELEASES: Record<string, string> = { mousePressed: 'mouseReleased', keyDown: 'keyUp', rawKeyDown: 'keyUp' }

/** `cdp` presses and releases in two calls. The release of a press that the person allowed needs no second question. */
export class HeldInput {
  readonly #releases = new Map<string, string>()

  notePress(sessionId: string, intent: Intent): void {
    const { type, ...rest } = eventOf(intent)
    const release = RELEASES[String(type)]
    if (release) this.#releases.set(sessionId, JSON.stringify({ type: release, ...rest }))
  }

  /** True only for the step right after the press. */
  isRelease(sessionId: string, intent: Intent): boolean {
    const release = this.#releases.get(sessionId)
    this.#releases.delete(sessionId)
    return release !== undefined && release === JSON.stringify(eventOf(intent))
  }
}

function eventOf({ args, control }: Intent): Record<string, unknown> {
  const { type, key } = (args.params ?? {}) as Record<string, unknown>
  return { type, key, ref: control?.ref, name: control?.name }
}
