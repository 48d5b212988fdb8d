import * as v from 'valibot'
import { sleep, waitForText } from '../../page-driver/acting/waiting.ts'
import { definePageTool } from '../pipeline/tool.ts'
import { phrase } from './arguments.ts'

const DEFAULT_MS = 10_000

export const wait = definePageTool({
  name: 'wait',
  description: 'Wait for text to appear or be gone (at most ms), for ms, or by default until the page settles.',
  args: v.strictObject({
    text: v.optional(phrase),
    gone: v.optional(phrase),
    ms: v.optional(v.pipe(v.number(), v.minValue(0), v.maxValue(60_000))),
  }),
  effect: 'read',
  waits: true,
  acts: true,
  recorded: true,
  async run({ text, gone, ms }, { action, signal }) {
    if (text !== undefined || gone !== undefined) {
      await waitForText(action, { text, gone }, ms ?? DEFAULT_MS)
      return { parts: [text === undefined ? 'The text is gone.' : 'The text is there.'] }
    }
    if (ms === undefined) {
      await action.track()
      await action.settle({ fresh: true, wide: true, logNumber: 0 })
    } else await sleep(ms, signal)
    return { parts: ['Waited.'] }
  },
})
