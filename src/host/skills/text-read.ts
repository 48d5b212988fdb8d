import { writeFile } from 'node:fs/promises'
import { relative } from 'node:path'
import { ignoreGone } from '../../cdp/errors.ts'
import type { TextRead } from '../../protocol/skills.ts'
import { uniquePath } from '../guards/files.ts'
import type { Caller } from '../pipeline/types.ts'

/**
 * Joins what each row's `get_text` steps read. Text beyond the budget goes whole into a file, unless the conversation
 * may write none.
 */
export async function keepText(caller: Caller, skillName: string, rows: string[][]): Promise<TextRead> {
  const { workspace } = caller
  const heading = (index: number): string[] => (rows.length > 1 ? [`## Row ${index + 1}`] : [])
  const whole = rows.flatMap((texts, index) => (texts.length > 0 ? [...heading(index), ...texts] : [])).join('\n\n')
  const text = whole.slice(0, workspace.settings.get().snapshotMaxChars).toWellFormed()
  const cut = whole.length - text.length
  if (cut === 0 || caller.readOnly) return { text, cut }
  const save = async (): Promise<string> => {
    const path = uniquePath(await workspace.ensureFolder('exports'), `${skillName}.md`)
    await writeFile(path, whole, { flag: 'wx' })
    return relative(workspace.root, path)
  }
  // The steps have run, and a full disk must not hide which.
  return { text, cut, file: await save().catch(ignoreGone) }
}
