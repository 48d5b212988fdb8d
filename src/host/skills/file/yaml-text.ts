import { Flaw } from './flaw.ts'

export type Yaml = typeof import('yaml')

const ENTRY = /^( *(?:- +)?)([^\s:#"'[{-][^:]*):(?: +(.*))?$/s
const QUOTED = /^(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')(?: +#.*)?$/s
const BLOCK_HEADER = /^[|>][+\-\d]{0,2}$/
const FLOW = /^(?:\[.*\]|\{.*\})(?: +#.*)?$/s
const LIST_ITEM = /^( *- +)(.*)$/s

/** How the values of a key are read: as free text, as free text or a list of it, or by YAML's own rules. */
export type ValueKind = 'text' | 'texts' | 'yaml'

function indentOf(line: string): number {
  return line.search(/\S/)
}

function quote(value: string): string {
  return QUOTED.test(value) ? value : JSON.stringify(value)
}

function withPlainIndent(line: string): string {
  return line.replace(/^\s+/, (indent) => indent.replace(/[\t\u3000]/g, '  ').replace(/\s/g, ' '))
}

/** Accepts the colon of a Chinese input method, one with no space after it, and none after an item's only word. */
function withPlainColon(line: string): string {
  return line.replace(/^( *- +\w+) *$/, '$1:').replace(/^( *(?:- +)?[\p{L}_][\p{L}\p{N}_]*) *[:：]\s*/u, '$1: ')
}

/**
 * People write `description: Step 1: open order #5` without quotes, which YAML refuses or silently cuts at the `#`.
 * So an unquoted free-text value runs to the end of its line.
 */
function quoteFreeText(lines: string[], kindOf: (key: string) => ValueKind): string[] {
  let open: { indent: number; holds: 'scalar' | 'items' } | undefined
  return lines.map((typed, index) => {
    if (open?.holds === 'scalar' && indentOf(typed) > open.indent) return typed
    const line = withPlainIndent(typed)
    const indent = indentOf(line)
    if (indent < 0 || line[indent] === '#') return line
    const item = open?.holds === 'items' && indent >= open.indent && LIST_ITEM.exec(line)
    if (item) return `${item[1]}${quote((item[2] as string).trim())}`
    open = undefined

    const [, lead = '', key, rest = ''] = ENTRY.exec(withPlainColon(line)) ?? []
    if (key === undefined) return line
    const kind = kindOf(key.trim())
    const value = rest.trim()
    if (value === '') {
      if (kind === 'texts') open = { indent: lead.length, holds: 'items' }
      return `${lead}${key}:`
    }
    const next = lines.slice(index + 1, index + 20).find((later) => /^\s*[^\s#]/.test(later)) ?? ''
    const continues = BLOCK_HEADER.test(value) || indentOf(withPlainIndent(next)) > lead.length
    if (continues) open = { indent: lead.length, holds: 'scalar' }
    const isYaml = continues || kind === 'yaml' || (kind === 'texts' && FLOW.test(value))
    return `${lead}${key}: ${isYaml ? value : quote(value)}`
  })
}

/** Reads hand-edited YAML in which every scalar is a string: `007` and `12:30` stay what they are. */
export function readYaml(yaml: Yaml, text: string, firstLine: number, kindOf: (key: string) => ValueKind): unknown {
  const source = quoteFreeText(text.split('\n'), kindOf).join('\n')
  const document = yaml.parseDocument(source, { schema: 'failsafe', prettyErrors: false })
  const [error] = document.errors
  if (error)
    throw new Flaw(error.message, `YAML 写法有误（${error.message}）`).atLine(
      firstLine + source.slice(0, error.pos[0]).split('\n').length - 1,
    )
  return document.toJS()
}

/** Writes each value on one line, quoted wherever `readYaml` would otherwise read something else. */
export function writeYaml(yaml: Yaml, value: unknown): string {
  const document = new yaml.Document(value, { schema: 'failsafe', aliasDuplicateObjects: false })
  yaml.visit(document, {
    Seq(_key, list, path) {
      list.flow = path.length > 1
    },
    Scalar(_key, scalar) {
      if (/^\s|\s$|^$|\p{Cc}/u.test(String(scalar.value))) scalar.type = 'QUOTE_DOUBLE'
    },
  })
  return document.toString({ lineWidth: 0, blockQuote: false, doubleQuotedAsJSON: true, flowCollectionPadding: false })
}
