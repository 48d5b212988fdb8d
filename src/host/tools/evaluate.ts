import * as v from 'valibot'
import { evaluateScript } from '../../page-driver/evaluate.ts'
import { definePageTool } from '../pipeline/tool.ts'
import { longText } from './arguments.ts'
import { rawOutput } from './raw-output.ts'

export const evaluate = definePageTool({
  name: 'evaluate',
  description: 'Run JavaScript in the page and get its last value as JSON; await works. Prefer the other tools.',
  args: v.strictObject({ expression: v.pipe(longText, v.nonEmpty()) }),
  setting: 'allowEvaluate',
  effect: 'page',
  acts: true,
  async run({ expression }, call) {
    const { action, tab } = call
    await action.watch()
    const value = await action.input(() => tab.quietly(() => evaluateScript(tab.session, expression)))
    await action.settle({ wide: true })
    return { parts: rawOutput(value, call) }
  },
})
