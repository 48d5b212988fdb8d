import type { ControlFacts } from '../../../page-driver/types.ts'
import type { Intent } from '../../pipeline/types.ts'
import { addressDeletes, harmOfActivating, harmOfDropping } from './control-harm.ts'
import { harmOfKey, harmOfTyping } from './key-harm.ts'
import type { Harm } from './vocabulary.ts'

export type Risk = Harm | 'confirm' | 'upload' | 'script'

/** A script reaches controls unseen, so any sign that it acts or sends, or hides what it calls, is enough. */
const ACTING_SCRIPT =
  /\b(click|submit|requestSubmit|dispatchEvent|execCommand|on(click|submit)|trigger|fetch|XMLHttpRequest|sendBeacon|WebSocket|postMessage|ajax|axios|post|send|eval|Function|constructor|Reflect|import)\s*[(.?`]|\]\s*(\?\.\s*)?\(|\\u/
const KEY_NAMES: Record<number, string> = {
  8: 'Backspace',
  13: 'Enter',
  32: 'Space',
  45: 'Insert',
  46: 'Delete',
  86: 'v',
}
const MODIFIER_BITS = ['Alt', 'Control', 'Meta', 'Shift']

/** What the step would do that cannot be taken back, if anything. For controls this is a heuristic. */
export function riskOf(intent: Intent): Risk | undefined {
  const { tool, args, control, dropTarget, dialog } = intent
  switch (tool) {
    case 'click':
      return args.button === 'right' ? undefined : control && harmOfActivating(control)
    case 'press':
      return control && harmOfKey(control, String(args.key))
    case 'type':
      return control && (harmOfTyping(control, String(args.text), args.submit === true) ?? harmOfPressToSet(control))
    case 'drag':
      // A drag that ends where it began is a click.
      if (control && control.ref === dropTarget?.ref) return harmOfActivating(control)
      return dropTarget && harmOfDropping(control, dropTarget)
    case 'navigate':
    case 'open_tab':
      return addressDeletes(String(args.url)) ? 'delete' : undefined
    case 'dialog':
      return args.accept === true && (dialog?.type === 'confirm' || dialog?.type === 'prompt') ? 'confirm' : undefined
    case 'upload':
      return 'upload'

    case 'evaluate':
      return ACTING_SCRIPT.test(String(args.expression)) ? 'script' : undefined
    case 'cdp':
      return riskOfCommand(intent)
    default:
      return undefined
  }
}

/** A toggle button, a menu button or a menu item is set by clicking it. */
function harmOfPressToSet(control: ControlFacts): Harm | undefined {
  return control.field === undefined || control.role.startsWith('menuitem') ? harmOfActivating(control) : undefined
}

function riskOfCommand({ args, control }: Intent): Risk | undefined {
  const params = (args.params ?? {}) as Record<string, unknown>
  if (control === undefined) return undefined
  switch (args.method) {
    case 'Input.insertText':
      return harmOfTyping(control, String(params.text), false)
    case 'Input.dispatchKeyEvent':
      return chordsOf(params)
        .map((chord) => harmOfKey(control, chord))
        .find(Boolean)
    default:
      return /^mouse(Moved|Wheel)$/.test(String(params.type)) ? undefined : harmOfActivating(control)
  }
}

/** A key event can name its key in several ways, and pages listen to any of them. */
export function chordsOf({ key, code, text, windowsVirtualKeyCode, modifiers }: Record<string, unknown>): string[] {
  const held = MODIFIER_BITS.filter((_, bit) => Number(modifiers) & (1 << bit))
  return [key, code, text, KEY_NAMES[Number(windowsVirtualKeyCode)]]
    .filter((name) => typeof name === 'string')
    .map((name) => [...held, name].join('+'))
}
