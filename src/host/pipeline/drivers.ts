import { ignoreGone } from '../../cdp/errors.ts'
import type { Tab } from '../../cdp/tab.ts'
import { PageDriver } from '../../page-driver/driver.ts'
import type { DriverPolicy } from '../../page-driver/types.ts'
import { Secrets } from '../guards/secrets.ts'
import { isReadable } from '../guards/urls.ts'
import type { Workspace } from '../workspace/workspace.ts'

import { RefNumbers } from './ref-numbers.ts'

interface Attached {
  pending: Promise<PageDriver>
  driver?: PageDriver
  stop(): void
}

/** The drivers of a workspace's tabs. A tab gets one when it is first worked in, and loses it when it closes or crashes. */
export class Drivers {
  readonly #attached = new Map<Tab, Attached>()
  readonly #policy: DriverPolicy
  readonly #numbers: RefNumbers

  constructor(workspace: Workspace) {
    this.#numbers = new RefNumbers(workspace.paths.home)
    this.#policy = {
      mayRead: (url) => isReadable(workspace, url),
      sawSecret: (value) => workspace.part(Secrets).remember(value),
      nextNumber: () => this.#numbers.next(),
    }
  }

  of(tab: Tab): Promise<PageDriver> {
    const known = this.#attached.get(tab)
    if (known) return known.pending
    const pending = this.#numbers.loaded.then(() => PageDriver.attach(tab, this.#policy))
    const offs = [tab.on('closed', () => attached.stop()), tab.on('crashed', () => attached.stop())]
    const attached: Attached = {
      pending,
      stop: () => {
        for (const off of offs) off()
        if (this.#attached.get(tab) === attached) this.#attached.delete(tab)
        pending.then((driver) => driver.dispose(), ignoreGone)
      },
    }
    this.#attached.set(tab, attached)
    pending.then((driver) => {
      attached.driver = driver
    }, attached.stop)
    return pending
  }

  /** Only a driver that is there already: attaching waits for a page, which a dialog may be holding up. */
  attachedTo(tab: Tab): PageDriver | undefined {
    return this.#attached.get(tab)?.driver
  }

  tabOfRef(ref: string): Tab | undefined {
    return [...this.#attached].find(([, { driver }]) => driver?.refs.placeOf(ref))?.[0]
  }

  dispose(): void {
    for (const attached of [...this.#attached.values()]) attached.stop()
  }
}
