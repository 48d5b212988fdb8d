import type { Intent } from '../pipeline/types.ts'

export type Risk = 'pay' | 'delete' | 'send' | 'publish' | 'confirm' | 'upload' | 'skill' | 'script'

/** What the step would do that cannot be taken back, if anything. */
export function riskOf({ tool, args, dialog }: Intent): Risk | undefined {
  if (tool === 'upload') return 'upload'
  if (tool === 'save_skill') return 'skill'
  if (tool === 'dialog' && args.accept === true && /^(confirm|prompt)$/.test(dialog?.type ?? '')) return 'confirm'
  return undefined
}
