import type { Chrome } from '../../cdp/chrome.ts'
import { ignoreGone } from '../../cdp/errors.ts'
import { runInEveryFrame } from '../../cdp/every-frame.ts'
import { inPageScript } from '../../cdp/in-page-script.ts'
import type { Tab } from '../../cdp/tab.ts'
import type { TypedSecret } from '../../page-driver/in-page/typed-secrets.entry.ts'
import type { Workspace } from '../workspace/workspace.ts'
import { Secrets } from './secrets.ts'

const WORLD = 'workspaceBrowserSecrets'

/**
 * Learns the passwords that the person types, in the window or the panel. By the time a model looks, the sign-in form
 * is gone, but the next page or its URL may still repeat them.
 */
export class TypedSecrets {
  readonly dispose: () => void
  readonly #secrets: Secrets
  #chrome: Chrome | undefined

  constructor(workspace: Workspace) {
    this.#secrets = workspace.part(Secrets)
    this.dispose = workspace.browser.onChange(() => {
      const { chrome } = workspace.browser
      if (chrome === this.#chrome) return
      this.#chrome = chrome
      chrome?.on('tab-opened', (tab) => void this.#listenIn(tab).catch(ignoreGone))
      for (const tab of chrome?.tabs() ?? []) this.#listenIn(tab).catch(ignoreGone)
    })
  }

  async #listenIn(tab: Tab): Promise<void> {
    const { session } = await tab.attach()
    runInEveryFrame(tab.chrome.connection, session, {
      name: WORLD,
      source: `${inPageScript('typed-secrets')};api.listen('${WORLD}')`,
      receive: (payload) => {
        const { spell, value }: TypedSecret = JSON.parse(payload)
        this.#secrets.remember(value, spell)
      },
    })
  }
}
