import type { Intent } from '../pipeline/types.ts'
import { chordsOf } from './risk/intent-risk.ts'

const PASTE = /(control|meta)\+.*\b(key)?v$|shift\+.*\binsert$/i

/** Whether the step would give a page the system's clipboard, which may hold whatever the person copied last. */
export function pastesClipboard({ tool, args, control }: Intent): boolean {
  const input = (tool === 'cdp' ? args.params : args) as Record<string, unknown>
  // On Linux the middle button pastes the text that was selected last, in any program.
  if (input.button === 'middle') return control?.field !== undefined
  return (tool === 'press' || tool === 'cdp') && chordsOf(input).some((chord) => PASTE.test(chord))
}
