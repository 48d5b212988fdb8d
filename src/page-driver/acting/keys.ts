import { BrowserError } from '../../cdp/errors.ts'
import { localKey } from '../../cdp/launch/local-keys.ts'
import { thisSystem } from '../../cdp/launch/platform.ts'
import type { PageElement } from '../element.ts'
import type { Focusing } from '../in-page/fields.ts'
import type { Action } from './action.ts'
import { holding } from './pointer.ts'

const MODIFIERS = ['Control', 'Shift', 'Alt', 'Meta']
const NAMED = [
  ...MODIFIERS,
  'Enter',
  'Escape',
  'Tab',
  'Space',
  'Backspace',
  'Delete',
  'Insert',
  'Home',
  'End',
  'PageUp',
  'PageDown',
  'ContextMenu',
]
const ALIASES: Record<string, string> = {
  ctrl: 'Control',
  cmd: 'Meta',
  command: 'Meta',
  win: 'Meta',
  option: 'Alt',
  esc: 'Escape',
  return: 'Enter',
  numpadenter: 'Enter',
  '\n': 'Enter',
  '\r': 'Enter',
  del: 'Delete',
  ' ': 'Space',
  spacebar: 'Space',
  ...Object.fromEntries(NAMED.map((name) => [name.toLowerCase(), name])),
  ...Object.fromEntries(
    ['Up', 'Down', 'Left', 'Right'].flatMap((way) =>
      [way, `Arrow${way}`].map((name) => [name.toLowerCase(), `Arrow${way}`]),
    ),
  ),
}

function keyName(name: string): string | undefined {
  if (Object.hasOwn(ALIASES, name.toLowerCase())) return ALIASES[name.toLowerCase()]
  if (/^f([1-9]|1[0-2])$/i.test(name)) return name.toUpperCase()
  return /^[!-~]$/.test(name) ? name : undefined
}

export function modifierName(name: string): string | undefined {
  const key = keyName(name.trim())
  return key !== undefined && MODIFIERS.includes(key) ? key : undefined
}

/** `ctrl+a` in its one spelling, `Control+a`, which is what the guards see; `undefined` if it names no key. */
export function parseKey(text: string): string | undefined {
  const names = text.length === 1 ? [text] : text.trim().split(/\s*\+\s*(?=.)/)
  const modifiers = names.slice(0, -1).map(modifierName)
  const key = keyName(names.at(-1) ?? '')
  if (!key || modifiers.includes(undefined)) return undefined
  const shortcut = modifiers.length > 0 && !modifiers.includes('Shift') && key.length === 1
  return [...modifiers, shortcut ? key.toLowerCase() : key].join('+')
}

/** Presses a key from `parseKey`. With `focusFirst`, the element is given the focus; otherwise it has it already. */
export async function press(action: Action, element: PageElement, key: string, focusFirst: boolean): Promise<void> {
  await action.watch(element)
  if (focusFirst) await focus(action, element)
  const inText = /^(text|search)box$/.test(element.facts.role)
  const names = localKey(key, thisSystem(), inText).split(/\+(?=.)/)
  await action.quietInput((page) =>
    holding(page, names.slice(0, -1), () => page.keyboard.press(names.at(-1) as string)),
  )
}

export async function focus(action: Action, element: PageElement, how: Focusing = {}): Promise<void> {
  const { frame, id } = element
  const take = (): Promise<boolean> => action.input(() => frame.call('focus', id, how))
  // Some pages render a field anew when it is entered. Resolving follows it.
  if ((await take()) || ('id' in (await frame.call('resolve', id)) && (await take()))) return
  const seen = `${element.facts.ref} does not take the keyboard focus`
  throw new BrowserError('target-unsuitable', seen, 'No key was sent. Click it, or choose a field.', {
    pageText: element.label,
  })
}
