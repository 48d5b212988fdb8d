import type { Plugin } from '../plugin.ts'
import { runSkillTool, saveSkillTool } from '../tools/skills.ts'
import { addSkillCommands } from './commands.ts'
import { expandSkill, expandTask } from './mentions.ts'
import { addSkillRoutes } from './routes.ts'

export function registerSkills(plugin: Plugin): void {
  plugin.registerTool(saveSkillTool)
  plugin.registerTool(runSkillTool)
  plugin.expandMentions('skill', expandSkill)
  plugin.expandMentions('task', expandTask)
  addSkillCommands(plugin)
  addSkillRoutes(plugin)
}
