import { unlessAborted } from '../../cdp/deadline.ts'
import { BrowserError } from '../../cdp/errors.ts'
import { findMentions, mentionToken } from '../../protocol/mentions.ts'
import type { ParamValues } from '../../protocol/skills.ts'
import { failingInPersonsLanguage, inChinese } from '../command/failure.ts'
import { Secrets } from '../guards/secrets.ts'
import type { Invocation, Plugin } from '../plugin.ts'
import { SkillStore } from './file/store.ts'
import { TASKS } from './mentions.ts'
import { saidBySite } from './refusal/check.ts'
import { startForPerson } from './running/person-run.ts'
import { wordsOf } from './words.ts'

const QUOTED = `"[^"]*"|“[^”]*”|'[^']*'`
const KEY = String.raw`(?:${QUOTED}|[\p{L}\p{M}\p{N}_-]+)`
/** "run the tests on example.com" is a prompt: a name of several words needs quotes, or a value after it. */
const RUN = new RegExp(
  String.raw`^(?:run\s+|运行(?:技能\s*|\s+))(?:(@?(?:${QUOTED})|\S+)|([^=＝/]+?|@\S+|@"[^"]*")\s+(${KEY}[=＝].*))$`,
  'isu',
)
/** An unquoted value runs to the next `key=`, so it may hold spaces. */
const PAIR = new RegExp(String.raw`(${KEY})[=＝](${QUOTED}|.*?)(?:\s+(?=${KEY}[=＝])|$)`, 'gsuy')
const ALL_QUOTED = new RegExp(`^(?:${QUOTED})$`, 'u')

function unquote(text: string): string {
  return ALL_QUOTED.test(text) ? text.slice(1, -1) : text
}

function readPairs(text: string): ParamValues {
  const pairs = [...text.matchAll(PAIR)].map(([, key = '', value = '']) => [unquote(key), unquote(value)] as const)
  const [twice] = pairs.find(([key], index) => pairs.findIndex(([other]) => other === key) !== index) ?? []
  if (twice)
    throw new BrowserError('bad-arguments', `"${twice}" is given twice`, 'Nothing was run.', {
      chinese: `参数“${twice}”写了两次。`,
    })
  return Object.fromEntries(pairs)
}

async function runCommand([, alone, named, pairs = '']: RegExpExecArray, { caller }: Invocation): Promise<string> {
  const { workspace, signal } = caller
  const typed = (alone ?? named) as string
  const name = findMentions(typed)[0]?.name ?? unquote(typed)
  const { ended } = await startForPerson(caller, name, [readPairs(pairs)])
  const { rows, skill } = await unlessAborted(ended, signal)
  const [row] = rows
  if (!row?.error) return wordsOf(workspace).finished(skill.name)
  const { error, finished } = row
  const said = saidBySite(error)
  const secrets = workspace.part(Secrets)
  const reason = secrets.mask([error.seen, said].filter(Boolean).join(': '))
  throw new BrowserError(error.code, `"${skill.name}" stopped at step ${finished + 1}: ${reason}`, '', {
    chinese: `“${skill.name}”停在第 ${finished + 1} 步：${secrets.mask(inChinese(error, said))}`,
  })
}

export function addSkillCommands(plugin: Plugin): void {
  plugin.addSubcommand(RUN, failingInPersonsLanguage(runCommand))
  for (const { names, pattern } of TASKS) {
    plugin.addSubcommand(pattern, async ([, inChinese, hint = ''], { caller: { workspace }, say }) => {
      const named = await workspace.part(SkillStore).find(hint)
      const rest = named && names.en === 'edit-skill' ? mentionToken('skill', named.name) : hint
      say(`${mentionToken('task', inChinese ? names.zh : names.en)} ${rest}`.trim())
      return wordsOf(workspace).toModel
    })
  }
}
