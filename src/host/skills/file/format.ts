import { isUtf8 } from 'node:buffer'
import type { SkillParam } from '../../../protocol/skills.ts'
import { Flaw } from './flaw.ts'
import { isParamName, paramsIn, withAngleBrackets } from './placeholders.ts'
import { LIST_KEYS, paramsOfSteps, readStep, type SkillStep, writeStep } from './steps.ts'
import { readYaml, type ValueKind, writeYaml, type Yaml } from './yaml-text.ts'

const FORMAT_VERSION = 1
export const MAX_FILE_BYTES = 256 * 1024
export const MAX_STEPS = 200

export interface Skill {
  /** The file's name without `.md`. */
  name: string
  description: string
  params: SkillParam[]
  /** Extra questions: `true` asks before a run, words ask before each step whose control holds one. */
  confirmBefore: boolean | string[]
  prose: string
  /** Empty when the file is prose alone. */
  steps: SkillStep[]
}

const REPLAY_OPENING = /^( {0,3})(`{3,}|~{3,}) *replay\s*$/i

export function hasReplayBlock(prose: string): boolean {
  return prose.split(/\r\n?|\n/).some((line) => REPLAY_OPENING.test(line))
}

function decode(bytes: Uint8Array): string {
  if (!isUtf8(bytes) || bytes.includes(0)) {
    throw new Flaw(
      'the file is not UTF-8; save it again with that encoding',
      '文件不是 UTF-8 编码，请用“另存为”改成 UTF-8',
    )
  }
  return new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n')
}

function headerKind(key: string): ValueKind {
  if (key === 'format') return 'yaml'
  return key === 'params' || key === 'confirmBefore' ? 'texts' : 'text'
}

function refuseCode(): never {
  throw new Flaw('it must be YAML', '只能用 YAML')
}

async function splitHeader(yaml: Yaml, text: string): Promise<{ header: Record<string, unknown>; body: string }> {
  const { default: matter } = await import('gray-matter')
  const content = text.trimStart().replace(/^---[ \t]+\n/, '---\n')
  const firstLine = text.slice(0, text.search(/\S/)).split('\n').length
  try {
    if (/^---(?!-)/.test(content) && !content.includes('\n---'))
      throw new Flaw('it has no closing ---', '缺少结尾的 ---')
    const parse = (source: string): object => (readYaml(yaml, source, firstLine, headerKind) ?? {}) as object
    // Left to itself, gray-matter runs front matter that starts with `---js`.
    const { data, content: body } = matter({ content }, { engines: { yaml: parse, javascript: refuseCode } })
    if (typeof data !== 'object' || Array.isArray(data))
      throw new Flaw('it must be lines of key: value', '每行应写成“键: 值”')
    return { header: data, body }
  } catch (error) {
    throw Flaw.of(error).at('front matter', '文件头')
  }
}

function checkVersion(format: unknown = FORMAT_VERSION): void {
  if (Number(format) === FORMAT_VERSION) return
  throw Number(format) > FORMAT_VERSION
    ? new Flaw(
        `format ${Number(format)} needs a newer version of the plugin`,
        `format ${Number(format)} 需要更新版本的插件`,
      )
    : new Flaw(`format must be ${FORMAT_VERSION}`, `format 应为 ${FORMAT_VERSION}`)
}

function wordsOf(value: unknown): string[] {
  const words = [value ?? []].flat().flatMap((item) => String(item).split(/[,，、;；]/))
  return words.map((word) => word.trim()).filter(Boolean)
}

function readConfirmBefore(value: unknown): Skill['confirmBefore'] {
  const words = wordsOf(value)
  const only = words.join().replace(/ +#.*/, '')
  if (/^(true|yes|on|是)$/i.test(only)) return true
  return /^(false|no|off|none|否|无|)$/i.test(only) ? false : words
}

function readDeclared(value: unknown): Map<string, string | undefined> {
  const isMapping = typeof value === 'object' && value !== null && !Array.isArray(value)
  const entries = isMapping ? Object.entries(value) : wordsOf(value).map((name) => [name, ''])
  for (const [name, example] of entries) {
    if (!isParamName(name) || typeof example !== 'string')
      throw new Flaw('params must be lines of name: example', 'params 下每行应写成“参数名: 示例值”')
  }
  return new Map(entries.map(([name, example]) => [name, example || undefined]))
}

function readSteps(yaml: Yaml, source: string, firstLine: number): SkillStep[] {
  const items = readYaml(yaml, withAngleBrackets(source), firstLine, (key) => (LIST_KEYS.has(key) ? 'texts' : 'text'))
  if (!Array.isArray(items))
    throw new Flaw(
      'the replay block must be a list of steps, each starting with "- "',
      'replay 块里的每一步都要以“- ”开头',
    )
  if (items.length > MAX_STEPS)
    throw new Flaw(`the replay block has more than ${MAX_STEPS} steps`, `replay 块超过了 ${MAX_STEPS} 步`)
  return items.map((item, index) => {
    try {
      return readStep(item)
    } catch (error) {
      throw Flaw.of(error).at(`step ${index + 1}`, `第 ${index + 1} 步`)
    }
  })
}

function splitBody(yaml: Yaml, body: string, firstLine: number): Pick<Skill, 'prose' | 'steps'> {
  const lines = body.split('\n')
  const start = lines.findIndex((line) => REPLAY_OPENING.test(line))
  if (start < 0) return { prose: body.trim(), steps: [] }
  const [, indent = '', fence = ''] = REPLAY_OPENING.exec(lines[start] as string) ?? []
  const end = lines.findIndex((line, index) => index > start && line.trimEnd() === indent + fence)
  if (end < 0)
    throw new Flaw(`the replay block has no closing ${fence}`, `replay 块缺少结尾的 ${fence}`).atLine(firstLine + start)
  const prose = lines.toSpliced(start, end - start + 1).join('\n')
  if (hasReplayBlock(prose)) throw new Flaw('there is more than one replay block', 'replay 块只能有一个')
  return { prose: prose.trim(), steps: readSteps(yaml, lines.slice(start + 1, end).join('\n'), firstLine + start + 1) }
}

/** A parameter that no step used would be accepted and ignored, so the two lists must agree. */
function paramsOf(declared: Map<string, string | undefined>, prose: string, steps: SkillStep[]): SkillParam[] {
  const used = steps.length > 0 ? paramsOfSteps(steps) : [...declared.keys(), ...paramsIn(prose)]
  const unused = [...declared.keys()].find((name) => !used.includes(name))
  if (unused) throw new Flaw(`no replay step uses the parameter "${unused}"`, `没有哪一步用到参数“${unused}”`)
  return [...new Set([...declared.keys(), ...used])].map((name) => {
    const example = declared.get(name)
    return example === undefined ? { name } : { name, example }
  })
}

/** Throws a `Flaw` that names the cause, and the line or step where it can. */
export async function parseSkill(name: string, bytes: Uint8Array): Promise<Skill> {
  const yaml = await import('yaml')
  const text = decode(bytes)
  const { header, body } = await splitHeader(yaml, text)
  checkVersion(header.format)
  const { prose, steps } = splitBody(yaml, body, text.split('\n').length - body.split('\n').length + 1)
  if (prose === '' && steps.length === 0) throw new Flaw('the file has no steps', '文件里没有步骤')
  return {
    name,
    description: typeof header.description === 'string' ? header.description.trim() : '',
    params: paramsOf(readDeclared(header.params), prose, steps),
    confirmBefore: readConfirmBefore(header.confirmBefore),
    prose,
    steps,
  }
}

export async function formatSkill({ name, description, params, confirmBefore, prose, steps }: Skill): Promise<string> {
  const yaml = await import('yaml')
  const header = {
    format: String(FORMAT_VERSION),
    name,
    description,
    ...(params.length > 0 && { params: Object.fromEntries(params.map((param) => [param.name, param.example ?? ''])) }),
    ...(confirmBefore && { confirmBefore: confirmBefore === true ? 'true' : confirmBefore }),
  }
  const sections = [`---\n${writeYaml(yaml, header)}---`, prose]
  if (steps.length > 0) sections.push(`\`\`\`replay\n${writeYaml(yaml, steps.map(writeStep))}\`\`\``)
  return `${sections.filter(Boolean).join('\n\n')}\n`
}
