/** Real mouse input, each press checked against what it lands on. */
import type { Page } from 'playwright-core'
import { BrowserError, ignoreGone } from '../../cdp/errors.ts'
import { localModifiers } from '../../cdp/launch/local-keys.ts'
import { thisSystem } from '../../cdp/launch/platform.ts'
import type { PageElement } from '../element.ts'
import type { Frame } from '../frame.ts'
import { placeOfRef } from '../targets.ts'
import type { Point } from '../types.ts'
import type { Action } from './action.ts'

const ATTEMPTS = 3
const STILL_MS = 1500
const DRAG_STEPS = 4

export interface ClickOptions {
  button?: 'left' | 'right' | 'middle'
  count?: number
  /** Key names as Playwright knows them. */
  modifiers?: string[]
  /** The caller chose the point itself, so a press that misses is not aimed again. */
  atPoint?: boolean
}

export async function click(action: Action, element: PageElement, options: ClickOptions = {}): Promise<void> {
  const { button, count, atPoint } = options
  const modifiers = localModifiers(options.modifiers ?? [], thisSystem())
  for (let attempt = 1; ; attempt++) {
    const { x, y } = await element.aim()
    const press = (page: Page): Promise<void> =>
      holding(page, modifiers, () => page.mouse.click(x, y, { button, clickCount: count }))
    if (await guarded(action, element, press)) return
    await placeOfRef(action.driver, element.facts.ref)
    if (attempt === ATTEMPTS || atPoint) throw missed(element)
    await untilStill(element)
    // Its node may have been given another meaning meanwhile.
    await placeOfRef(action.driver, element.facts.ref)
  }
}

/** A control that is sliding in is missed by every press until it has arrived. */
async function untilStill(element: PageElement): Promise<void> {
  const deadline = performance.now() + STILL_MS
  let before: string
  do {
    before = JSON.stringify(element.box)
    await element.frame.call('nextFrame')
    await element.aim({ again: true })
  } while (JSON.stringify(element.box) !== before && performance.now() < deadline)
}

function missed({ facts, label }: PageElement): BrowserError {
  const seen = `${facts.ref} moved or was covered as the pointer reached it, so the press was held back`
  return new BrowserError('target-covered', seen, 'Take a snapshot.', { pageText: label })
}

/** Sends a press that the page receives only if it lands on the element. Returns whether it did. */
async function guarded(action: Action, element: PageElement, press: (page: Page) => Promise<void>): Promise<boolean> {
  const { frame, id } = element
  const outer: Frame[] = []
  for (let each = frame.parent; each; each = each.frame.parent) outer.push(each.frame)
  // Chrome picks the frame that gets a press from what it last drew.
  const drawn =
    element.scrolledTo && action.driver.page.frames().length > 1 ? (outer.at(-1) ?? frame).call('nextFrame') : undefined
  await Promise.all([action.watch(element), frame.call('arm', id), drawn, ...outer.map((each) => each.call('arm'))])
  let verdicts: Promise<(string | undefined)[]>
  try {
    await action.quietInput(press)
  } finally {
    verdicts = Promise.all([frame, ...outer].map((each) => each.call('disarm').catch(ignoreGone)))
  }
  const [own, ...around] = (await action.driver.navigation.unlessLeaving(verdicts)) ?? []
  // A document that is being left, or has gone, was reached. So was one whose own listener kept the press from ours.
  return own === 'none' ? !around.includes('miss') : own !== 'miss'
}

export async function holding(page: Page, keys: string[], work: () => Promise<void>): Promise<void> {
  try {
    for (const key of keys) await page.keyboard.down(key)
    await work()
  } finally {
    for (const key of keys.toReversed()) await page.keyboard.up(key).catch(ignoreGone)
  }
}

export async function hover(action: Action, element: PageElement): Promise<void> {
  const { x, y } = await element.aim({ evenDisabled: true })
  await action.watch(element)
  await action.input((page) => page.mouse.move(x, y))
}

/** Drags in small steps with a frame between them, as sortable lists and HTML drag and drop both need. */
export async function drag(action: Action, source: PageElement, destination: PageElement): Promise<void> {
  await destination.aim({ evenDisabled: true })
  const from = await source.aim({ again: true })
  const moveTo = async (start: Point, end: Point, steps: number): Promise<void> => {
    for (let step = 1; step <= steps; step++) {
      const share = step / steps
      await action.input((page) =>
        page.mouse.move(start.x + (end.x - start.x) * share, start.y + (end.y - start.y) * share),
      )
      await source.frame.call('nextFrame')
    }
  }
  const sourceBox = source.box
  const grab = async (page: Page): Promise<void> => {
    await page.mouse.move(from.x, from.y)
    await page.mouse.down()
  }
  try {
    if (!(await guarded(action, source, grab))) throw missed(source)
    const lifted = { x: from.x + 3, y: from.y + 6 }
    await moveTo(from, lifted, 2)
    const to = await dropPoint(destination, from, sourceBox)
    await moveTo(lifted, to, DRAG_STEPS)
    // A list makes room with an animation, and takes no notice of the pointer until that has ended.
    await action.settle()
    await moveTo(to, { x: to.x, y: to.y + 1 }, 1)
  } catch (error) {
    await abandonDrag(action.driver.page).catch(ignoreGone)
    throw error
  }
  await action.quietInput((page) => page.mouse.up())
}

/** Lets go outside the page. Where the pointer is, that would complete a click or a drop. */
async function abandonDrag({ keyboard, mouse }: Page): Promise<void> {
  await keyboard.press('Escape')
  await mouse.move(-1, -1)
  await mouse.up()
}

/** On an item of the same size, a little past its middle, so that the dragged one takes its place. */
async function dropPoint(destination: PageElement, from: Point, source: { height: number }): Promise<Point> {
  // What is being dragged may itself lie over the destination.
  await destination.aim({ again: true, evenDisabled: true }).catch(ignoreGone)
  const { x, y, width, height } = destination.box
  const middle = { x: x + width / 2, y: y + height / 2 }
  if (height > source.height * 1.5) return middle
  const vertical =
    Math.abs(middle.y - from.y) >= Math.abs(middle.x - from.x) || Math.abs(middle.y - from.y) > height / 2
  return vertical
    ? { x: middle.x, y: middle.y + (Math.sign(middle.y - from.y) * height) / 4 }
    : { x: middle.x + (Math.sign(middle.x - from.x) * width) / 4, y: middle.y }
}
