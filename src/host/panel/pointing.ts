import { withDeadline } from '../../cdp/deadline.ts'
import { BrowserError } from '../../cdp/errors.ts'
import type { Tab } from '../../cdp/tab.ts'
import type { PageElement } from '../../page-driver/element.ts'
import type { Point, Target } from '../../page-driver/types.ts'
import { mentionToken } from '../../protocol/mentions.ts'
import type { HostMessage } from '../../protocol/stream.ts'
import { Conversations } from '../pipeline/conversations.ts'
import { checkTabUrl } from '../pipeline/current-tab.ts'
import { Drivers } from '../pipeline/drivers.ts'
import { renderParts } from '../pipeline/output.ts'
import type { Workspace } from '../workspace/workspace.ts'

const ANSWER_MS = 4000
const MAX_LABEL_LENGTH = 80

/** "Point at an element": turns a place in the picture into a mention, and the mention into a ref for the model. */
export class Pointing {
  readonly #workspace: Workspace
  /** Refs are numbered afresh when DSH restarts, so a chip left in a draft must not be taken at its word. */
  readonly #picked = new Map<string, { tab: Tab; ref: string }>()
  #hovering = false
  #nextHover: (() => Promise<void>) | undefined

  constructor(workspace: Workspace) {
    this.#workspace = workspace
  }

  /** Outlines the element under the pointer. Places that it passes while the page is being read are skipped. */
  async hover(tab: Tab, point: Point, send: (message: HostMessage) => void): Promise<void> {
    this.#nextHover = async () => send(outline(await this.#inspect(tab, { point })))
    if (this.#hovering) return
    this.#hovering = true
    while (this.#nextHover) {
      const hover = this.#nextHover
      this.#nextHover = undefined
      // Passing over nothing is no failure; a pick there says why it cannot be made.
      await hover().catch(() => undefined)
    }
    this.#hovering = false
  }

  async pick(tab: Tab, point: Point): Promise<HostMessage> {
    const element = await this.#inspect(tab, { point })
    const { ref } = element.facts
    const name = `${tab.id}-${ref}`
    this.#picked.set(name, { tab, ref })
    return { ...outline(element), name }
  }

  /** What the model is told about a picked element. Its tab becomes the conversation's, so that the ref works. */
  async explain(name: string, sessionId: string): Promise<string | undefined> {
    const picked = this.#picked.get(name)
    if (!picked || picked.tab.closed) return undefined
    const { tab, ref } = picked
    const { label, facts } = await this.#inspect(tab, { ref })
    this.#workspace.part(Conversations).get(sessionId).select(tab)
    return renderParts(this.#workspace, [
      `${mentionToken('element', name)} is an element that the person pointed at in the workspace browser. ` +
        `Its ref is ${ref}, for the workspace_browser_* tools, and its tab ${tab.id} is the current tab now.`,
      { page: [label, facts.row && `In: ${facts.row}`, `On: ${tab.url}`].filter(Boolean).join('\n') },
    ])
  }

  async #inspect(tab: Tab, target: Target): Promise<PageElement> {
    checkTabUrl(this.#workspace, tab)
    const driver = this.#workspace.part(Drivers).of(tab)
    return withDeadline(
      driver.then((attached) => attached.inspect(target)),
      ANSWER_MS,
      () => new BrowserError('page-unresponsive', 'the page did not answer', 'Try again.'),
    )
  }
}

function outline({ box, facts }: PageElement): Extract<HostMessage, { type: 'pointed' }> {
  return { type: 'pointed', box, label: (facts.name || facts.role || facts.tag).slice(0, MAX_LABEL_LENGTH) }
}
