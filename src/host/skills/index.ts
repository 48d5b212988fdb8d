import type { Plugin } from '../plugin.ts'
import type { Router } from '../routes/router.ts'
import { addSkillCommands } from './commands.ts'
import { expandSkill, expandTask } from './mentions.ts'
import { addSkillRoutes } from './routes.ts'

export function registerSkills(plugin: Plugin, router: Router): void {
  plugin.expandMentions('skill', expandSkill)
  plugin.expandMentions('task', expandTask)
  addSkillCommands(plugin)
  addSkillRoutes(plugin, router)
}
