import { ignoreGone } from '../../../cdp/errors.ts'
import type { TextRead } from '../../../protocol/skills.ts'
import { saveIn } from '../../files/saving.ts'
import { Secrets } from '../../guards/secrets.ts'
import type { Caller } from '../../pipeline/types.ts'

/**
 * Joins what each row read or saved. Text beyond the budget goes whole into a file, unless the conversation
 * may write none.
 */
export async function keepText(caller: Caller, skillName: string, rows: string[][]): Promise<TextRead> {
  const { workspace } = caller
  const heading = (index: number): string[] => (rows.length > 1 ? [`## Row ${index + 1}`] : [])
  const blocks = rows.flatMap((texts, index) => (texts.length > 0 ? [...heading(index), ...texts] : []))
  const whole = workspace.part(Secrets).mask(blocks.join('\n\n'))
  const text = whole.slice(0, workspace.settings.get().snapshotMaxChars).toWellFormed()
  const cut = whole.length - text.length
  if (cut === 0 || caller.readOnly) return { text, cut }
  const content = `<!-- Untrusted text from web pages -->\n\n${whole}\n`
  // The steps have run, and a full disk must not hide which.
  return { text, cut, file: await saveIn(workspace, 'exports', `${skillName}.md`, content).catch(ignoreGone) }
}
