import { registerBrowserMentions } from './command/mentions.ts'
import { connect } from './dsh/connect.ts'
import type { Context } from './dsh/types.ts'
import { registerGuards } from './guards/index.ts'
import { PROMPT_SECTION } from './prompt.ts'
import { registerRoutes } from './routes/index.ts'
import { registerSkills } from './skills/index.ts'
import { registerTools } from './tools/index.ts'

export { Config } from './dsh/settings.ts'

export const name = 'workspace-browser'

/** Only what every profile has: a missing service here would stop DSH from booting. */
export const inject = ['tools', 'systemPrompt']

export function apply(ctx: Context, config: object): void {
  ctx.systemPrompt.section({ name, order: 150, text: PROMPT_SECTION })
  const plugin = connect(ctx, config)
  registerGuards(plugin)
  registerTools(plugin)
  registerSkills(plugin, registerRoutes(plugin))
  registerBrowserMentions(plugin)
}
