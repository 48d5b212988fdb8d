import { messageOf } from '../../cdp/errors.ts'
import type { Invocation, Plugin } from '../plugin.ts'
import { personMessage } from './messages.ts'
import { withCode } from './tools.ts'
import type { Context } from './types.ts'

/** Does nothing under a profile that runs no commands. */
export function registerCommand(
  ctx: Context,
  callerOf: Plugin['callerOf'],
  run: (line: string, invocation: Invocation) => Promise<string>,
): void {
  ctx.inject(['commands'], ({ commands }) => {
    commands.register({
      name: 'browser',
      // DSH shows one description in every language.
      description: "Open this workspace's browser · 打开工作区浏览器",
      input: { hint: '[--new] [url] [prompt]' },
      async handler({ agent, rawInput, signal }) {
        const say = (text: string): void => agent.followup(personMessage(text))
        try {
          return { kind: 'success', text: await run(rawInput.trim(), { caller: await callerOf(agent, signal), say }) }
        } catch (error) {
          return { kind: 'error', text: messageOf(withCode(error, signal)) }
        }
      },
    })
  })
}
