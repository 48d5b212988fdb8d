import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

export const skillPath = (workspace, name) => join(workspace.path, '.workspace-browser', 'skills', `${name}.md`)

export const readSkill = (workspace, name) => readFileSync(skillPath(workspace, name), 'utf8')

export function writeSkill(workspace, name, text) {
  mkdirSync(dirname(skillPath(workspace, name)), { recursive: true })
  writeFileSync(skillPath(workspace, name), text)
}

/** A skill file with these lines of replay steps. */
export const replaying = (steps, header = '') => `---\n${header}\n---\nDo it.\n\n\`\`\`replay\n${steps}\n\`\`\`\n`

/** The model saves what it has done, and the person agrees. */
export function saveSkill(chat, name, params, more) {
  chat.onQuestion('Save')
  return chat.call('save_skill', { name, description: `About ${name}`, steps: 'Do as before.', params, ...more })
}
