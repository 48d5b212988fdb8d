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
  // DSH installs and boots on an older Node, where we would fail in mid-task. A throw here would stop DSH too.
  if (Number.parseInt(process.versions.node, 10) < 26) {
    console.warn(`${name}: not loaded. It needs Node.js 26 or later, and DSH is running on ${process.version}.`)
    return
  }
  ctx.systemPrompt.section({ name, order: 150, text: PROMPT_SECTION })
  const plugin = connect(ctx, config)
  registerGuards(plugin)
  registerTools(plugin)
  registerSkills(plugin, registerRoutes(plugin))
  registerBrowserMentions(plugin)
}
