import { orGiveUp } from '../../../cdp/deadline.ts'
import { ignoreGone } from '../../../cdp/errors.ts'
import type { PageDriver } from '../../../page-driver/driver.ts'
import type { Frame } from '../../../page-driver/frame.ts'
import type { Notice } from './notices.entry.ts'

const READ_MS = 3000

/** The script is not part of the driver's agent, which every frame has to load. */
async function noticesIn(frame: Frame, moment: 'before' | 'after'): Promise<Notice[]> {
  if (!frame.readable) return []
  const [own, frames] = await Promise.all([
    frame.world.callScript('notices', moment).catch(ignoreGone),
    frame.call('shownFrames'),
  ])
  const inChild = async (id: number): Promise<Notice[]> => noticesIn(await frame.child(id), moment)
  const inner = await Promise.all(frames.map(({ id }) => orGiveUp(inChild(id), READ_MS / 3).catch(ignoreGone)))
  return [own?.value, ...inner].filter(Array.isArray).flat()
}

/** A page that is held up by a dialog, or has gone, shows none. */
export async function noticesOf(driver: PageDriver, moment: 'before' | 'after'): Promise<Notice[]> {
  if (driver.tab.dialog) return []
  const read = driver.top().then((top) => noticesIn(top, moment))
  return (await orGiveUp(read, READ_MS).catch(ignoreGone)) ?? []
}
