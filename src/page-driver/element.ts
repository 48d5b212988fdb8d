import { setTimeout as pause } from 'node:timers/promises'
import { BrowserError } from '../cdp/errors.ts'
import type { PageDriver } from './driver.ts'
import type { AgentResult, Frame } from './frame.ts'
import type { Aim } from './in-page/messages.ts'
import type { Place } from './refs.ts'
import type { Box, ControlFacts, Point } from './types.ts'

/** A cover that is fading out, or is a loading mask, gets this long to leave. Any other fails at once. */
const PASSING_COVER_MS = 1200
const PATIENT_MS = 5000

/** An element that a target was found to mean, as it was at that moment. */
export class PageElement implements Place {
  readonly frame: Frame
  readonly id: number
  readonly facts: ControlFacts
  box: Box
  /** The page was scrolled to reach it. */
  scrolledTo = false
  /** Waits for any cover to leave and for the control to be enabled, as a replay must on a slow page. */
  patient = false
  readonly #driver: PageDriver
  #point: Point | undefined

  /** `point` is set when the target itself was one. */
  static async at(driver: PageDriver, { frame, id }: Place, point?: Point): Promise<PageElement> {
    const { facts, box } = await frame.call('facts', id)
    const ref = driver.refs.refOf(frame, id)
    return new PageElement(driver, { frame, id }, { ...facts, ref }, await toTopViewport(frame, box), point)
  }

  private constructor(
    driver: PageDriver,
    { frame, id }: Place,
    facts: ControlFacts,
    box: Box,
    point: Point | undefined,
  ) {
    this.#driver = driver
    this.frame = frame
    this.id = id
    this.facts = facts
    this.box = box
    this.#point = point
  }

  /** As the model reads it: `button "Save" [e12]`. This is page text. */
  get label(): string {
    const { role, name, ref } = this.facts
    return `${role}${name ? ` ${JSON.stringify(name.replace(/\[(e\d+)\]/g, '($1)'))}` : ''} [${ref}]`
  }

  /** How to find it again on another day. */
  describe(): Promise<AgentResult<'describe'>> {
    return this.frame.call('describe', this.id)
  }

  /** Scrolls to it and gives a point of the top viewport at which a press reaches it. Throws if there is none. */
  async aim({ again = false, evenDisabled = false } = {}): Promise<Point> {
    if (this.#point && !again) return this.#point
    const deadline = performance.now() + (this.patient ? PATIENT_MS : PASSING_COVER_MS)
    for (;;) {
      let { aim, frame } = await this.#aimOnce(evenDisabled, false)
      // The part of a frame that holds the element may be off screen though the element is in the frame's own view.
      if ('problem' in aim && frame !== this.frame) ({ aim, frame } = await this.#aimOnce(evenDisabled, true))
      if ('point' in aim) {
        this.#point = aim.point
        return aim.point
      }
      const mayPass = this.patient || (aim.problem === 'covered' && aim.passing)
      if (!mayPass || performance.now() > deadline) throw this.#unreachable(aim, frame)
      await pause(25)
    }
  }

  async #aimOnce(evenDisabled: boolean, reveal: boolean): Promise<{ aim: Aim; frame: Frame }> {
    let { frame } = this
    const own = await frame.call('aim', this.id, { evenDisabled, reveal })
    let aim = own
    while ('point' in aim) {
      this.scrolledTo ||= aim.scrolled
      const { parent } = frame
      if (!parent) break
      // A frame in another process scrolls its parents only with its next frame.
      if (aim.scrolled) await frame.call('nextFrame')
      frame = parent.frame
      aim = await frame.call('aimThroughFrame', parent.id, aim.point)
    }
    if ('point' in own && 'point' in aim) this.box = await toTopViewport(this.frame, own.box)
    return { aim, frame }
  }

  #unreachable(aim: Exclude<Aim, { point: Point }>, owner: Frame): BrowserError {
    const { ref } = this.facts
    if (aim.problem === 'covered') {
      const cover = this.#driver.render(aim.cover.map((line) => ({ ...line, owner })))
      const pageText = `${this.label} is under:\n${cover.join('\n')}`
      return new BrowserError('target-covered', `something lies over ${ref}`, 'Deal with that first.', { pageText })
    }
    const options = { pageText: this.label }
    return aim.problem === 'disabled'
      ? new BrowserError('target-disabled', `${ref} is disabled`, 'Find out what the page needs first.', options)
      : new BrowserError('target-not-found', `${ref} is not visible now`, 'Open or hover over what holds it.', options)
  }
}

async function toTopViewport(frame: Frame, box: Box): Promise<Box> {
  if (!frame.parent) return box
  const { x, y, scale } = await frame.parent.frame.call('framePlace', frame.parent.id)
  const outer = { x: x + box.x * scale, y: y + box.y * scale, width: box.width * scale, height: box.height * scale }
  return toTopViewport(frame.parent.frame, outer)
}
