/** A model does not know which system it is on, and a skill may come from another. Their keys mean the same here. */
import { type System, usesCommandKey } from './platform.ts'

const MAC_REDO = 'Shift+Meta+z'
/** How macOS moves and deletes in text. Its own Home and End only scroll. With Shift they select, as elsewhere. */
const MAC_TEXT_KEYS: Record<string, string> = {
  Home: 'Meta+ArrowLeft',
  End: 'Meta+ArrowRight',
  'Control+Home': 'Meta+ArrowUp',
  'Control+End': 'Meta+ArrowDown',
  'Control+ArrowLeft': 'Alt+ArrowLeft',
  'Control+ArrowRight': 'Alt+ArrowRight',
  'Control+Backspace': 'Alt+Backspace',
  'Control+Delete': 'Alt+Delete',
}

/** Control or Meta, held without the other, stands for this system's shortcut key. */
export function localModifiers(modifiers: string[], system: System): string[] {
  const [foreign, local] = usesCommandKey(system) ? ['Control', 'Meta'] : ['Meta', 'Control']
  return modifiers.includes(local) ? modifiers : modifiers.map((name) => (name === foreign ? local : name))
}

/** The chord that does here what `chord` is meant to. Nothing but a paste becomes a paste, so the guards still hold. */
export function localKey(chord: string, system: System, inText: boolean): string {
  const isMac = usesCommandKey(system)
  const textKey = isMac && inText && MAC_TEXT_KEYS[chord.replace('Shift+', '')]
  if (textKey) return chord.includes('Shift+') ? `Shift+${textKey}` : textKey
  if (isMac && chord === 'Control+y') return MAC_REDO
  const modifiers = chord.split(/\+(?=.)/)
  const key = modifiers.pop() as string
  // Pages that say "Ctrl+Enter to send" often listen for just that, on a Mac too.
  const isShortcut = key.length === 1 || (key === 'Enter' && !isMac)
  return isShortcut ? [...localModifiers(modifiers, system), key].join('+') : chord
}
