import { shownPath } from '../files/saving.ts'
import { Secrets } from '../guards/secrets.ts'
import { ONLY_OUR_TOOLS } from '../prompt.ts'
import type { Workspace } from '../workspace/workspace.ts'
import { formatSkill } from './file/format.ts'
import { placeholder } from './file/placeholders.ts'
import { SkillStore } from './file/store.ts'

const HOW_TO_SAVE = `Words beside the token are only hints. First restate the skill's name, purpose, steps and parameters, and call workspace_browser_save_skill only after the person agrees. Write the steps in plain words, with <<param>> for what changes, and with no refs and no secrets. This is not one of DSH's own skills: write no file yourself. ${ONLY_OUR_TOOLS}`

/** What each skill command asks of the model. A token carries the command's own words, in either language. */
export const TASKS = [
  {
    names: { en: 'new-skill', zh: '新增技能' },
    pattern: /^(?:(新增)\s*(?:技能|skills?\b)|new\s+skill\b)[\s:：]*(.*)$/is,
    text: `The person wants a new browser skill. Find out what it should do. Offer to do the task once now, since only actions that were done can be replayed without a model; to save prose alone, pass from=0. ${HOW_TO_SAVE}`,
  },
  {
    names: { en: 'save-skill', zh: '保存技能' },
    pattern: /^(?:(保存)\s*(?:技能|skills?\b)|save\s+skill\b)[\s:：]*(.*)$/is,
    text: `The person wants what was just done in the browser saved as a skill. Pass the number of the task's first action as from, and each parameter's value this time as params. ${HOW_TO_SAVE}`,
  },
  {
    names: { en: 'edit-skill', zh: '修改技能' },
    pattern: /^(?:(修改)\s*(?:技能|skills?\b)|edit\s+skill\b)[\s:：]*(.*)$/is,
    text: `The person wants to change a browser skill. They are in .workspace-browser/skills/, and saving under the same name overwrites. To change only the prose, pass from=0, which keeps the recorded steps; to change those, do the task the new way first. ${HOW_TO_SAVE}`,
  },
]

export async function expandTask(name: string): Promise<string | undefined> {
  return TASKS.find(({ names }) => name === names.en || name === names.zh)?.text
}

export async function expandSkill(name: string, workspace: Workspace): Promise<string | undefined> {
  const file = await workspace.part(SkillStore).find(name)
  if (!file) return undefined
  const intro = `The person picked the browser skill ${JSON.stringify(file.name)} (${shownPath(workspace, file.path)}).`
  const { skill } = file
  if (!skill) return `${intro} It cannot be read: ${file.problem.message}. Tell them so.`

  const params = skill.params.map((param) => placeholder(param.name)).join(', ')
  const lines = [
    intro,
    params
      ? `Its parameters are ${params}. Take their values from the conversation and ask for any that are missing: those in the file are only examples.`
      : 'It has no parameters.',
    skill.steps.length > 0
      ? 'To carry it out, make one workspace_browser_run_skill call with params, or with rows for many sets of values.'
      : 'It has no recorded steps, so to carry it out follow its prose.',
    ONLY_OUR_TOOLS,
    '',
    await formatSkill(skill),
  ]
  return workspace.part(Secrets).mask(lines.join('\n'))
}
