import { BrowserError } from '../../../cdp/errors.ts'
import { tidySkillName } from '../../../protocol/skills.ts'
import { WINDOWS_DEVICE } from '../../guards/files.ts'

const MAX_NAME_LENGTH = 60
const FORBIDDEN = /[<>:"/\\|?*\p{Cc}\p{Cs}\p{Bidi_Control}\p{Zl}\p{Zp}]/u
const RULES_IN_CHINESE = `这个名字不能用作文件名：最多 ${MAX_NAME_LENGTH} 个字，不含 < > : " / \\ | ? *，不以点开头或结尾，不以 .md 结尾，也不是 CON 这类设备名。`

function problemOf(name: string): string | undefined {
  if (name === '') return 'is empty'
  if ([...name].length > MAX_NAME_LENGTH) return `is longer than ${MAX_NAME_LENGTH} characters`
  if (FORBIDDEN.test(name)) return 'holds a control character or one of < > : " / \\ | ? *'
  if (/^\.|\.$|\.md$/i.test(name)) return 'starts with a dot, or ends with a dot or .md'
  if (WINDOWS_DEVICE.test(name)) return 'is a device name on Windows'
  return undefined
}

/** Gives the name under which a skill is saved: one file name that every system accepts. */
export function checkSkillName(typed: string): string {
  const name = tidySkillName(typed)
  const problem = problemOf(name)
  if (problem)
    throw new BrowserError('bad-arguments', `the skill's name ${problem}`, 'Choose another name.', {
      chinese: RULES_IN_CHINESE,
    })
  return name
}
