import type { Chrome } from '../../cdp/chrome.ts'
import { orGiveUp } from '../../cdp/deadline.ts'
import type { BrowserError } from '../../cdp/errors.ts'
import { thisSystem, usesCommandKey } from '../../cdp/launch/platform.ts'
import type { CastOptions } from '../../cdp/screencast.ts'
import type { Tab } from '../../cdp/tab.ts'
import type { ViewerMessage } from '../../protocol/viewer-messages.ts'
import type { Workspace } from '../workspace/workspace.ts'
import { ChosenFiles } from './chosen-files.ts'
import { Filmstrip } from './filmstrip.ts'
import { Focus } from './focus.ts'
import type { FrameOutbox } from './frame-outbox.ts'
import { LiveTab } from './live-tab.ts'
import { type ViewerLink, Viewers } from './viewers.ts'

const INTERCEPT_MS = 10_000

export type Pane = Extract<ViewerMessage, { type: 'watch' }>

export interface Watcher extends ViewerLink {
  readonly workspace: Workspace
  readonly outbox: FrameOutbox
  refuse(error: BrowserError): void
}

/** All that runs only while someone can see the panel: the live picture and the filmstrip. */
export class Watch {
  readonly filmstrip: Filmstrip
  live: LiveTab | undefined
  readonly #viewer: Watcher
  #pane: Pane

  constructor(viewer: Watcher, chrome: Chrome, pane: Pane) {
    const { workspace, sessionId, outbox } = viewer
    this.#viewer = viewer
    this.#pane = pane
    this.filmstrip = new Filmstrip(chrome, workspace.settings, {
      thumbnail: (tab, picture) => outbox.offer('thumb', tab.id, picture),
      frontChanged(arrived) {
        if (arrived && workspace.settings.get().panelFollowFrontTab) workspace.part(Focus).show(sessionId, arrived)
        else viewer.refresh()
      },
    })
  }

  update(shown: Tab | undefined, pane: Pane): void {
    this.#pane = pane
    if (shown !== this.live?.tab) {
      this.live?.dispose()
      this.live = shown && this.#goLive(shown)
    }
    this.live?.recast()
  }

  dispose(): void {
    this.filmstrip.dispose()
    this.live?.dispose()
    this.#viewer.outbox.clear()
  }

  #goLive(tab: Tab): LiveTab {
    const viewer = this.#viewer
    const { workspace, sessionId } = viewer
    return new LiveTab(tab, {
      viewerIsMac: this.#pane.mac,
      browserIsMac: usesCommandKey(thisSystem()),
      castOptions: () => this.#castOptions(),
      picture: (picture) => viewer.outbox.offer('focus', tab.id, picture),
      send: (message) => viewer.send(message),
      refuse: (error) => viewer.refuse(error),
      changed: () => viewer.refresh(),
      pathOfFile: (id) => workspace.part(ChosenFiles).pathOf(id),
      async announce(input) {
        const interceptor = workspace.part(Viewers).interceptorOf(sessionId)
        if (interceptor) await orGiveUp(interceptor(tab, input), INTERCEPT_MS)
      },
    })
  }

  #castOptions(): CastOptions {
    const { streamFocusMaxWidth, streamFocusQuality } = this.#viewer.workspace.settings.get()
    const { width, height } = this.#pane
    return { maxWidth: Math.min(width, streamFocusMaxWidth || width), maxHeight: height, quality: streamFocusQuality }
  }
}
