import { registrationOf } from '../pipeline/registration.ts'
import { runStep } from '../pipeline/run-step.ts'
import type { Tool } from '../pipeline/tool.ts'
import type { Step } from '../pipeline/types.ts'
import type { Plugin, ToolRegistration } from '../plugin.ts'
import { Runs } from '../skills/running/runs.ts'
import { TOOLS } from './catalog.ts'
import { runSkillTool, saveSkillTool } from './skills.ts'

function registrationFor(tool: Tool): ToolRegistration {
  return registrationOf(tool, async (args, caller) => {
    // A skill that the person started works in this conversation's tab, while the model is free to take a turn.
    caller.workspace.part(Runs).assertIdle(caller.sessionId)
    return runStep(caller, { tool: tool.name, args: args as Step['args'] })
  })
}

/** Registers the tools, and keeps those that a setting turns on in step with it. */
export function registerTools(plugin: Plugin): void {
  const registered = new Map<Tool, () => void>()
  const update = (): void => {
    for (const tool of TOOLS) {
      const on = !tool.setting || plugin.settings.get()[tool.setting]
      if (on === registered.has(tool)) continue
      if (on) registered.set(tool, plugin.registerTool(registrationFor(tool)))
      else {
        registered.get(tool)?.()
        registered.delete(tool)
      }
    }
  }
  update()
  plugin.registerTool(saveSkillTool)
  plugin.registerTool(runSkillTool)
  plugin.onUnload(plugin.settings.watch(update))
}
