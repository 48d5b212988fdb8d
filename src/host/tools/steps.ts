import * as v from 'valibot'
import { BrowserError } from '../../cdp/errors.ts'
import { TOOL_PREFIX } from '../../protocol/tools.ts'
import { newsOfCurrentPage } from '../pipeline/current-page.ts'
import { StepFailure } from '../pipeline/output.ts'
import { defineTool, type PlainCall } from '../pipeline/tool.ts'
import type { Part, Step, StepResult } from '../pipeline/types.ts'

const MAX_STEPS = 100
const PAGE_STILL_READS = /^(target-|ref-stale|page-changed|denied|needs-approval|bad-arguments|file-error|no-dialog)/

export const steps = defineTool({
  name: 'steps',
  description:
    'Run several tools in one call, such as a whole form: [{tool:"type",ref,text},{tool:"click",name}]. Stops at the first failure.',
  args: v.strictObject({
    steps: v.pipe(v.array(v.looseObject({ tool: v.string() })), v.minLength(1), v.maxLength(MAX_STEPS)),
  }),
  async run(args, call) {
    const list = args.steps.map(({ tool, ...rest }): Step => ({ tool: tool.replace(TOOL_PREFIX, ''), args: rest }))
    checkAll(list, call)
    const results: StepResult[] = []
    for (const [index, step] of list.entries()) {
      try {
        results.push(await call.runStep(step, { observe: call.observe && index === list.length - 1 }))
      } catch (error) {
        throw atStep(index, error as BrowserError, await whatRan(results, error as BrowserError, call))
      }
    }
    const image = results.findLast((result) => result.image)?.image
    return { parts: results.flatMap(({ parts }) => parts), image, card: { site: results.at(-1)?.card?.site } }
  },
})

/** A mistake in the last step is found before the first one runs. */
function checkAll(list: Step[], { checkStep }: PlainCall): void {
  for (const [index, step] of list.entries()) {
    try {
      if (step.tool === 'steps') throw new BrowserError('bad-arguments', 'steps cannot hold steps', 'List them flat.')
      checkStep(step)
    } catch (error) {
      throw atStep(index, error as BrowserError, [])
    }
  }
}

function atStep(index: number, error: BrowserError, parts: Part[]): BrowserError {
  return new StepFailure(error, parts, `step ${index + 1}: ${error.seen}`)
}

async function whatRan(results: StepResult[], error: BrowserError, call: PlainCall): Promise<Part[]> {
  if (results.length === 0) return ['No step ran before it.']
  const ran = [`${results.length} ran before it, and the rest did not:`, ...results.flatMap(({ parts }) => parts)]
  if (error instanceof StepFailure || !PAGE_STILL_READS.test(error.code)) return ran
  return [...ran, ...(await newsOfCurrentPage(call))]
}
