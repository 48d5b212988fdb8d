import { abortError } from '../../cdp/deadline.ts'
import { BrowserError } from '../../cdp/errors.ts'
import type { SessionModel } from '../pipeline/types.ts'
import { noticeMessage } from './messages.ts'
import type { Agent, Context, ModelRoute } from './types.ts'

function modelFailed(seen: string): BrowserError {
  return new BrowserError('model-failed', seen, 'Read the page with get_text instead.')
}

export function modelOf(ctx: Context, agent: Agent): SessionModel {
  const route = (): ModelRoute => {
    const { provider, model } = agent.session.requestHeader()?.config ?? agent.options
    return { provider, model }
  }
  return {
    async takesImages() {
      const { provider, model } = route()
      const info = await ctx.get('llm')?.resolveModelInfo(provider, model)
      return Boolean(info?.inputModalities?.includes('image') && ctx.get('attachments'))
    },

    attachImage: async (data, name) => ctx.get('attachments')?.saveImage({ data, mediaType: 'image/png', name }),

    async complete(system, prompt, signal) {
      const llm = ctx.get('llm')
      if (!llm) throw modelFailed('this DSH profile has no model service')
      let text = ''
      for await (const chunk of llm.stream({ ...route(), system, messages: [noticeMessage(prompt, 'page')], signal })) {
        if (chunk.type === 'text-delta') text += chunk.text
        if (chunk.type !== 'finish' || chunk.reason.kind === 'stop') continue
        if (signal.aborted) throw abortError(signal)
        throw modelFailed(`the model did not finish (${chunk.reason.failure?.message ?? chunk.reason.kind})`)
      }
      return text
    },
  }
}
