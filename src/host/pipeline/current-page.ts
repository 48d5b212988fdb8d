import { partsOfFailure } from './output.ts'
import type { PlainCall } from './tool.ts'
import type { Part } from './types.ts'

/**
 * What is new to the model in the current tab, for a step that has its own outcome already.
 * If the page cannot be read that is said, and the step does not fail for it.
 */
export function newsOfCurrentPage(
  { runStep, observe }: Pick<PlainCall, 'runStep' | 'observe'>,
  settleFirst = false,
): Promise<Part[]> {
  const step = { tool: 'wait', args: settleFirst ? {} : { ms: 0 } }
  return runStep(step, { observe, record: false }).then(({ parts }) => parts.slice(1), partsOfFailure)
}
