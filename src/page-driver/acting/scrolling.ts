import type { PageElement } from '../element.ts'
import type { Frame } from '../frame.ts'
import type { Direction } from '../in-page/scrolling.ts'
import { discoverListeners } from '../seeing/discovery.ts'
import type { Action } from './action.ts'

const WHEEL_PIXELS = 600

/** Scrolls the pane that holds the element, or the one that matters most, and says where it stands afterwards. */
export async function scroll(
  action: Action,
  element: PageElement | undefined,
  direction?: Direction,
  amount?: number,
): Promise<string> {
  await action.watch(element)
  action.scrolls = true
  if (element && !direction && !amount && (await action.input(() => element.frame.call('reveal', element.id)))) {
    await action.settle({ wide: true })
    return `Scrolled ${element.facts.ref} into view.`
  }
  const frame = element?.frame ?? (await action.driver.top())
  return scrollIn(action, frame, element?.id, direction ?? 'down', amount)
}

async function scrollIn(
  action: Action,
  frame: Frame,
  id: number | undefined,
  direction: Direction,
  amount?: number,
): Promise<string> {
  await discoverListeners(frame)
  const result = await action.input(() => frame.call('scroll', id, direction, amount))
  if ('frame' in result) {
    const child = await frame.child(result.frame)
    if (!child.readable) return 'That frame may not be read, so it was not scrolled.'
    await action.watch({ frame: child })
    return scrollIn(action, child, undefined, direction, amount)
  }
  if ('wheelAt' in result) {
    if (!frame.parent) await turnWheel(action, result.wheelAt, direction, amount ?? WHEEL_PIXELS)
    await action.settle({ wide: true })
    return `Nothing here has a scroll position${frame.parent ? '' : ', so the wheel was turned'}.`
  }
  // Lists load their next rows from observers, whose work cannot be traced to the scroll.
  await action.settle({ wide: true })
  const { position, length } = await frame.call('scrollReport', result.pane, direction)
  const what =
    result.pane === undefined
      ? frame.parent
        ? 'the frame'
        : 'the page'
      : `pane ${action.driver.refs.refOf(frame, result.pane)}`
  const edge = position >= length - 1 ? ', the end' : position === 0 ? ', the start' : ''
  return `${result.moved ? 'Scrolled' : 'Could not scroll'} ${what}: at ${position} of ${length} px${edge}.`
}

async function turnWheel(
  action: Action,
  { x, y }: { x: number; y: number },
  direction: Direction,
  amount: number,
): Promise<void> {
  const distance = direction === 'up' || direction === 'left' || direction === 'top' ? -amount : amount
  const sideways = direction === 'left' || direction === 'right'
  await action.input(async (page) => {
    await page.mouse.move(x, y)
    await page.mouse.wheel(sideways ? distance : 0, sideways ? 0 : distance)
  })
}
