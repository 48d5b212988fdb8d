import { BrowserError } from '../../cdp/errors.ts'
import type { PageElement } from '../element.ts'
import type { Action } from './action.ts'
import { focus } from './keys.ts'
import type { Filled } from './typing.ts'

const MAX_PRESSES = 300

/** Moves a slider that the page draws itself, by arrow keys, until it reaches the value, passes it or stops. */
export async function slide(action: Action, element: PageElement, text: string): Promise<Filled> {
  const { frame, id, facts } = element
  const wanted = Number.parseFloat(text)
  if (Number.isNaN(wanted)) throw new BrowserError('bad-arguments', `${facts.ref} is a slider`, 'Give a number.')
  await focus(action, element)
  let value = await frame.call('sliderValue', id)
  const way = Math.sign(wanted - value)
  for (let presses = 0; presses < MAX_PRESSES && (wanted - value) * way > 0; presses++) {
    const before = value
    await action.input((page) => page.keyboard.press(way > 0 ? 'ArrowRight' : 'ArrowLeft'))
    value = await frame.call('sliderValue', id)
    if (value === before) value = await frame.call('nextFrame').then(() => frame.call('sliderValue', id))
    if ((value - before) * way <= 0) break
  }
  await action.settle()
  const held = await frame.call('sliderValue', id)
  return { verdict: held === wanted ? 'same' : 'different', holds: String(held) }
}
