import type { Protocol } from 'devtools-protocol'
import { ignoreGone } from '../../cdp/errors.ts'
import type { CdpSession } from '../../cdp/session.ts'
import type { InputOf } from '../../protocol/viewer-messages.ts'

const EVENT_TYPES = { move: 'mouseMoved', down: 'mousePressed', up: 'mouseReleased' } as const

/** The person's mouse in one tab. Drag and drop is relayed too, as the system's own would follow the real mouse. */
export class Pointer {
  readonly #session: CdpSession
  #drag: { data: Protocol.Input.DragData; entered: boolean } | undefined

  constructor(session: CdpSession) {
    this.#session = session
    session.on('Input.dragIntercepted', ({ data }) => {
      this.#drag = { data, entered: false }
    })
  }

  async send({ action, x, y, button, buttons, count, modifiers }: InputOf<'mouse'>): Promise<void> {
    if (action === 'down') {
      this.#drag = undefined
      this.#interceptDrags(true)
    }
    const drag = this.#drag
    if (drag) {
      const relay = (type: 'dragEnter' | 'dragOver' | 'drop'): Promise<unknown> =>
        this.#session.send('Input.dispatchDragEvent', { type, x, y, modifiers, data: drag.data })
      if (action === 'up') this.#drag = undefined
      if (!drag.entered) await relay('dragEnter')
      drag.entered = true
      await relay('dragOver')
      if (action === 'up') await relay('drop')
    } else {
      const type = EVENT_TYPES[action]
      await this.#session.send('Input.dispatchMouseEvent', {
        type,
        x,
        y,
        button,
        buttons,
        modifiers,
        clickCount: count,
      })
    }
    if (action === 'up') this.#interceptDrags(false)
  }

  #interceptDrags(enabled: boolean): void {
    this.#session.send('Input.setInterceptDrags', { enabled }).catch(ignoreGone)
  }
}
