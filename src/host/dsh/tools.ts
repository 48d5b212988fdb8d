import { abortError } from '../../cdp/deadline.ts'
import { BrowserError, messageOf } from '../../cdp/errors.ts'
import type { Plugin, ToolOutput, ToolRegistration } from '../plugin.ts'
import type { ContentBlock, Context } from './types.ts'

/** What a program sees of a result under DSH's code preset. */
const OUTPUT_SCHEMA = {
  type: 'object',
  properties: { text: { type: 'string' }, image: {}, card: {} },
  required: ['text'],
  additionalProperties: false,
}

/** DSH passes only an error's message to the model, so every failure starts with its code. */
export function withCode(error: unknown, signal: AbortSignal): Error {
  if (error instanceof Error && /^[a-z]+(-[a-z]+)*: /.test(error.message)) return error
  if (signal.aborted) return abortError(signal)
  return new BrowserError('browser-error', messageOf(error), 'Try again.', { cause: error })
}

function render({ text, image }: ToolOutput): ContentBlock[] {
  const blocks: ContentBlock[] = [{ type: 'text', text }]
  return image ? [...blocks, { type: 'image', attachment: image }] : blocks
}

export function registerTool(ctx: Context, tool: ToolRegistration, callerOf: Plugin['callerOf']): () => void {
  return ctx.tools.register<ToolOutput>({
    name: tool.name,
    description: tool.description,
    parameters: tool.parameters,
    output: {
      schema: OUTPUT_SCHEMA,
      render: (_args, value) => render(value),
      presentationMeta: (_args, value) => value.card ?? {},
    },
    async execute(args, { agent, signal }) {
      if (!agent) throw new BrowserError('bad-arguments', 'the call came from no session', 'Call it from a session.')
      try {
        const { text, image, card } = await tool.run(args, await callerOf(agent, signal))
        // DSH refuses a value with an undefined property.
        return JSON.parse(JSON.stringify({ text, image, card }))
      } catch (error) {
        throw withCode(error, signal)
      }
    },
  })
}
