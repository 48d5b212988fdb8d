import type { ClipboardEvent, KeyboardEvent, TextareaHTMLAttributes } from 'react'
import { MAX_TEXT_LENGTH, MODIFIER } from '../../protocol/stream.ts'
import type { InputOf, PersonInput } from '../../protocol/viewer-messages.ts'
import { IS_MAC } from './use-picture.ts'

/** The key code of every key that an input method is handling. */
const COMPOSING = 229

interface Modified {
  altKey: boolean
  ctrlKey: boolean
  metaKey: boolean
  shiftKey: boolean
}

export function modifiersOf({ altKey, ctrlKey, metaKey, shiftKey }: Modified): number {
  return +altKey * MODIFIER.alt + +ctrlKey * MODIFIER.ctrl + +metaKey * MODIFIER.meta + +shiftKey * MODIFIER.shift
}

type Shortcut = InputOf<'history'>['action'] | 'leave' | 'copy' | 'cut' | 'paste'

/** Keys that belong to a browser's frame rather than to its page. */
function shortcutOf(event: KeyboardEvent): Shortcut | undefined {
  const { key, altKey, shiftKey } = event
  if (key === 'F6') return 'leave'
  if (key === 'F5') return 'reload'
  if (key === 'Insert' && shiftKey) return 'paste'
  if (altKey && !IS_MAC) return ({ ArrowLeft: 'back', ArrowRight: 'forward' } as const)[key]
  if (altKey || !(IS_MAC ? event.metaKey : event.ctrlKey)) return undefined
  const letter = String.fromCharCode(event.keyCode)
  if (shiftKey) return letter === 'V' ? 'paste' : undefined
  return ({ L: 'leave', R: 'reload', C: 'copy', X: 'cut', V: 'paste' } as const)[letter]
}

interface KeyboardTarget {
  tab: string
  send(input: PersonInput): void
  /** The person wants the focus out of the picture, where Tab belongs to the page. */
  leave(): void
  tooLong(): void
}

/** Handlers for the unseen text box that holds the focus for the picture, and gives input methods a place to work. */
export function keyboardHandlers(target: KeyboardTarget): TextareaHTMLAttributes<HTMLTextAreaElement> {
  const { tab, send, leave, tooLong } = target
  const sendText = (type: 'text' | 'paste' | 'compose', text: string): void =>
    text.length > MAX_TEXT_LENGTH ? tooLong() : send({ type, tab, text })

  const onKey = (action: 'down' | 'up') => (event: KeyboardEvent) => {
    const { key, code, keyCode, nativeEvent } = event
    event.stopPropagation()
    if (nativeEvent.isComposing || keyCode === COMPOSING || key === 'Dead' || key === 'Unidentified') return
    const shortcut = shortcutOf(event)
    // The clipboard can be read only in the paste event that follows.
    if (shortcut === 'paste') return
    event.preventDefault()
    if (!shortcut) {
      // AltGr, and Option on a Mac, only choose the character.
      const typed = key.length === 1 && (event.getModifierState('AltGraph') || (IS_MAC && event.altKey))
      const modifiers = typed ? 0 : modifiersOf(event)
      send({ type: 'key', tab, action, key, code, keyCode, modifiers })
    } else if (action === 'up') return
    else if (shortcut === 'leave') leave()
    else if (shortcut === 'copy' || shortcut === 'cut') send({ type: 'copy', tab, cut: shortcut === 'cut' })
    else send({ type: 'history', tab, action: shortcut })
  }

  return {
    onKeyDown: onKey('down'),
    onKeyUp: onKey('up'),
    onPaste(event: ClipboardEvent) {
      event.preventDefault()
      event.stopPropagation()
      sendText('paste', event.clipboardData.getData('text/plain'))
    },
    onCompositionUpdate: ({ data }) => sendText('compose', data),
    onCompositionEnd({ data, currentTarget }) {
      sendText(data ? 'text' : 'compose', data)
      currentTarget.value = ''
    },
    // Text that came with no key and no composition: full-width punctuation, an emoji picker, dictation.
    onInput({ nativeEvent, currentTarget }) {
      if ((nativeEvent as InputEvent).isComposing || !currentTarget.value) return
      sendText('text', currentTarget.value)
      currentTarget.value = ''
    },
  }
}
