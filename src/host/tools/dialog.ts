import * as v from 'valibot'
import { definePageTool } from '../pipeline/tool.ts'
import { longText } from './arguments.ts'

export const dialog = definePageTool({
  name: 'dialog',
  description: 'Answer the open alert, confirm, prompt or leave-page dialog.',
  args: v.strictObject({ accept: v.boolean(), text: v.optional(longText) }),
  effect: 'page',
  answerDialog: ({ accept, text }, tab) => tab.answerDialog(accept, text),
  acts: true,
  recorded: true,
  run: async ({ accept }) => ({ parts: [accept ? 'Accepted the dialog.' : 'Dismissed the dialog.'] }),
})
