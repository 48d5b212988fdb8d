import { BrowserError, ignoreGone } from '../../cdp/errors.ts'
import type { CdpSession } from '../../cdp/session.ts'
import type { Picker } from '../../protocol/stream.ts'
import type { FrameProbe } from './page-probe.ts'

/** For this long after a press a page may open a file chooser. */
const USER_ACTIVATION_MS = 5000

type Open = { picker: Picker; frame: FrameProbe } | { picker: Picker; session: CdpSession; backendNodeId: number }

function fieldGone(): BrowserError {
  return new BrowserError('page-changed', 'the field is no longer there', 'Open it again.')
}

/** The pop-ups of one tab that never show in its picture: lists, date and colour pickers, and file choosers. */
export class Pickers {
  readonly #changed: () => void
  readonly #expecting = new Map<CdpSession, () => void>()
  #open: Open | undefined
  #timer: NodeJS.Timeout | undefined

  constructor(changed: () => void) {
    this.#changed = changed
  }

  get current(): Picker | undefined {
    return this.#open?.picker
  }

  /** Opens the picker of the element found in `frame`, if it has one. */
  async open(frame: FrameProbe, listsOnly: boolean): Promise<boolean> {
    const picker = await frame.call('openPicker', listsOnly)
    if (!picker || picker.kind === 'files') return false
    const box = { ...picker.box, x: picker.box.x + frame.origin.x, y: picker.box.y + frame.origin.y }
    this.#set({ picker: { ...picker, box }, frame })
    return true
  }

  /** Catches a file chooser only just after a press in the panel, so that one opened in the window stays there. */
  expectFileChooser(session: CdpSession): void {
    clearTimeout(this.#timer)
    this.#timer = setTimeout(() => this.stopExpecting(), USER_ACTIVATION_MS)
    if (this.#expecting.has(session)) return
    const off = session.on('Page.fileChooserOpened', async ({ backendNodeId, mode }) => {
      if (backendNodeId === undefined) return
      const described = await session.send('DOM.describeNode', { backendNodeId }).catch(ignoreGone)
      const attributes = described?.node.attributes ?? []
      const accept = attributes.find((_, index) => index % 2 === 1 && attributes[index - 1] === 'accept') ?? ''
      this.#set({ picker: { kind: 'files', multiple: mode === 'selectMultiple', accept }, session, backendNodeId })
    })
    this.#expecting.set(session, off)
    session.send('Page.setInterceptFileChooserDialog', { enabled: true }).catch(ignoreGone)
  }

  stopExpecting(): void {
    clearTimeout(this.#timer)
    for (const [session, off] of this.#expecting) {
      off()
      session.send('Page.setInterceptFileChooserDialog', { enabled: false }).catch(ignoreGone)
    }
    this.#expecting.clear()
  }

  /** What a `choose` message stands for: an option's label, or the value itself. */
  labelOf(value: string): string {
    const picker = this.current
    return picker?.kind === 'list' ? (picker.options[Number(value)]?.label ?? '') : value
  }

  async choose(value: string): Promise<void> {
    const open = this.#open
    this.dismiss()
    const chosen = open && 'frame' in open && (await open.frame.call('choose', value).catch(ignoreGone))
    if (!chosen) throw fieldGone()
  }

  async chooseFiles(files: string[]): Promise<void> {
    const open = this.#open
    this.dismiss()
    if (!open || !('session' in open)) throw fieldGone()
    await open.session.send('DOM.setFileInputFiles', { files, backendNodeId: open.backendNodeId })
  }

  dismiss(): void {
    if (this.#open) this.#set(undefined)
  }

  #set(open: Open | undefined): void {
    this.#open = open
    this.#changed()
  }
}
