import { withDeadline } from '../../cdp/deadline.ts'
import { BrowserError, ignoreGone } from '../../cdp/errors.ts'
import type { PageDriver } from '../driver.ts'
import type { PageElement } from '../element.ts'
import { type Frame, unresponsive } from '../frame.ts'
import type { Box } from '../types.ts'

const CAPTURE_MS = 15_000
/** Chrome repeats or drops what lies beyond its largest texture. */
const LONGEST_SIDE = 16_000
const WIDEST = 4000
/** DSH's limits for an image that goes to a model. */
const MODEL_SIDE = 2000
const MODEL_BYTES = 3.5 * 2 ** 20
/** Any smaller, and the text of a page can no longer be read. */
const SMALLEST_SCALE = 0.5

export interface Picture {
  png: Buffer
  /** The part of the page that it shows, in CSS pixels. */
  area: Box
  /** Its own pixels for each CSS pixel. */
  scale: number
}

export interface Screenshot extends Picture {
  /** The height that was asked for, which `area` may fall short of. */
  wantedHeight: number
  /** The same picture if it is within a model's limits, else a smaller one. */
  forModel?: Picture
}

export interface ScreenshotOptions {
  element?: PageElement
  fullPage: boolean
  forModel: boolean
}

export async function takeScreenshot(driver: PageDriver, options: ScreenshotOptions): Promise<Screenshot> {
  const top = await driver.top()
  const frames = await framesUnder(top)
  try {
    await Promise.all(frames.map((frame) => frame.call('coverSecrets')))
    const { view, page, pixelRatio } = await top.call('pictureArea')
    const box = options.element?.box
    const wanted = box ? within(page, { ...box, x: box.x + view.x, y: box.y + view.y }) : options.fullPage ? page : view
    if (wanted.width < 1 || wanted.height < 1) {
      throw new BrowserError('target-not-found', 'that takes up no room on the page', 'Take a snapshot.')
    }
    const shoot = (area: Box, scale: number): Promise<Picture> => capture(driver, area, scale, view, pixelRatio)
    const picture = await shoot(cut(wanted, WIDEST, LONGEST_SIDE), 1)
    const forModel = options.forModel ? await shrunk(picture, shoot) : undefined
    return { ...picture, wantedHeight: wanted.height, forModel }
  } finally {
    await Promise.all(frames.map((frame) => frame.call('uncoverSecrets').catch(ignoreGone)))
  }
}

/** Refuses a page that shows a forbidden frame, which a picture could not leave out. */
async function framesUnder(frame: Frame): Promise<Frame[]> {
  const shown = await frame.call('shownFrames')
  const opened = await Promise.all(shown.map(({ id }) => frame.child(id).catch(ignoreGone)))
  const children = opened.filter((child) => child !== undefined).filter(({ url }) => !url.startsWith('chrome-'))
  if (children.some((child) => !child.readable)) {
    throw new BrowserError('url-blocked', 'the page shows a frame that may not be read', 'Use snapshot.')
  }
  return [frame, ...(await Promise.all(children.map(framesUnder))).flat()]
}

function within(outer: Box, box: Box): Box {
  const [x, y] = [Math.max(Math.floor(box.x), outer.x), Math.max(Math.floor(box.y), outer.y)]
  const right = Math.min(Math.ceil(box.x + box.width), outer.x + outer.width)
  const bottom = Math.min(Math.ceil(box.y + box.height), outer.y + outer.height)
  return { x, y, width: right - x, height: bottom - y }
}

function cut(box: Box, width: number, height: number): Box {
  return { ...box, width: Math.min(box.width, width), height: Math.min(box.height, height) }
}

async function shrunk(picture: Picture, shoot: (area: Box, scale: number) => Promise<Picture>): Promise<Picture> {
  const area = cut(picture.area, MODEL_SIDE / SMALLEST_SCALE, MODEL_SIDE / SMALLEST_SCALE)
  const fitting = MODEL_SIDE / Math.max(area.width, area.height)
  let result = fitting < 1 ? await shoot(area, fitting) : picture
  while (result.png.length > MODEL_BYTES) {
    result = await shoot(area, result.scale * 0.9 * Math.sqrt(MODEL_BYTES / result.png.length))
  }
  return result
}

async function capture({ tab }: PageDriver, area: Box, scale: number, view: Box, pixelRatio: number): Promise<Picture> {
  const { cssVisualViewport } = await withDeadline(tab.session.send('Page.getLayoutMetrics'), CAPTURE_MS, unresponsive)
  // A clip is measured before the person's zoom is applied.
  const { zoom = 1 } = cssVisualViewport
  const [x, y, width, height] = [area.x * zoom, area.y * zoom, area.width * zoom, area.height * zoom]
  const inView = within(view, area)
  const request = {
    clip: { x, y, width, height, scale: scale / pixelRatio },
    captureBeyondViewport: inView.width < area.width - 1 || inView.height < area.height - 1,
  }
  const { data } = await withDeadline(tab.session.send('Page.captureScreenshot', request), CAPTURE_MS, unresponsive)
  return { png: Buffer.from(data, 'base64'), area, scale }
}
