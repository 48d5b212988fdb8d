import type { Protocol } from 'devtools-protocol'
import { MODIFIER } from '../../protocol/stream.ts'
import type { InputOf } from '../../protocol/viewer-messages.ts'

const { alt, ctrl, meta, shift } = MODIFIER

/** On macOS these belong to the system's menus and key bindings, which a key sent over CDP does not pass through. */
const MAC_COMMANDS: Record<string, string> = {
  [`${meta} KeyA`]: 'selectAll',
  [`${meta} KeyZ`]: 'undo',
  [`${meta | shift} KeyZ`]: 'redo',
  [`${meta} Backspace`]: 'deleteToBeginningOfLine',
  [`${alt} Backspace`]: 'deleteWordBackward',
  [`${meta} ArrowLeft`]: 'moveToBeginningOfLine',
  [`${meta} ArrowRight`]: 'moveToEndOfLine',
  [`${meta | shift} ArrowLeft`]: 'moveToBeginningOfLineAndModifySelection',
  [`${meta | shift} ArrowRight`]: 'moveToEndOfLineAndModifySelection',
  [`${alt} ArrowLeft`]: 'moveWordLeft',
  [`${alt} ArrowRight`]: 'moveWordRight',
  [`${alt | shift} ArrowLeft`]: 'moveWordLeftAndModifySelection',
  [`${alt | shift} ArrowRight`]: 'moveWordRightAndModifySelection',
}

/** Command on a Mac means what Ctrl means elsewhere, so the two trade places when only one end is a Mac. */
export function translateModifiers(modifiers: number, viewerIsMac: boolean, browserIsMac: boolean): number {
  if (viewerIsMac === browserIsMac) return modifiers
  return (modifiers & (alt | shift)) | (modifiers & ctrl ? meta : 0) | (modifiers & meta ? ctrl : 0)
}

function textOf({ key, modifiers }: InputOf<'key'>): string | undefined {
  if (modifiers & (alt | ctrl | meta)) return undefined
  if (key === 'Enter') return '\r'
  return [...key].length === 1 ? key : undefined
}

export function keyEventOf(input: InputOf<'key'>, browserIsMac: boolean): Protocol.Input.DispatchKeyEventRequest {
  const { key, code, keyCode, modifiers } = input
  const event = { key, code, modifiers, windowsVirtualKeyCode: keyCode, isKeypad: code.startsWith('Numpad') }
  if (input.action === 'up') return { ...event, type: 'keyUp' }
  const text = textOf(input)
  const command = browserIsMac ? MAC_COMMANDS[`${modifiers} ${code}`] : undefined
  return { ...event, type: text ? 'keyDown' : 'rawKeyDown', text, commands: command ? [command] : [] }
}
