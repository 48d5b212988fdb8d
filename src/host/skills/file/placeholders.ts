import { BrowserError } from '../../../cdp/errors.ts'
import type { ParamValues } from '../../../protocol/skills.ts'

const NAME = String.raw`[\p{L}\p{N}_](?:[\p{L}\p{M}\p{N}_ -]{0,38}[\p{L}\p{M}\p{N}_])?`
const PARAM_NAME = new RegExp(`^${NAME}$`, 'u')
/** `<<name>>` or `{{name}}`. A `!` after the opening brackets makes it plain text, and is dropped. */
const PLACEHOLDER = new RegExp(String.raw`<<(!*) *(${NAME}) *>>|\{\{(!*) *(${NAME}) *\}\}`, 'gu')

export type Piece = string | { param: string }

export function isParamName(name: string): boolean {
  return PARAM_NAME.test(name) && name !== '__proto__'
}

export function placeholder(name: string): string {
  return `<<${name}>>`
}

/** A template that stands for exactly this text. */
export function literal(text: string): string {
  return text.replace(PLACEHOLDER, (match) => `${match.slice(0, 2)}!${match.slice(2)}`)
}

/** Splits a template into its plain text and its placeholders. */
function piecesOf(template: string): Piece[] {
  const pieces: Piece[] = []
  let end = 0
  for (const match of template.matchAll(PLACEHOLDER)) {
    const [text, angleEscape, angleName, braceEscape, braceName] = match
    pieces.push(template.slice(end, match.index))
    pieces.push(angleEscape || braceEscape ? text.replace('!', '') : { param: (angleName ?? braceName) as string })
    end = match.index + text.length
  }
  return [...pieces, template.slice(end)].filter((piece) => piece !== '')
}

export function paramsIn(template: string): string[] {
  return piecesOf(template).flatMap((piece) => (typeof piece === 'string' ? [] : [piece.param]))
}

/** YAML would read `{{name}}` as a mapping. */
export function withAngleBrackets(text: string): string {
  return text.replace(PLACEHOLDER, (match, _escape, _name, braceEscape, braceName) =>
    braceName && !braceEscape ? placeholder(braceName) : match,
  )
}

/** One pass, so that a value that looks like a placeholder stays as it is. */
export function fillText(template: string, values: ParamValues): string {
  return piecesOf(template)
    .map((piece) => (typeof piece === 'string' ? piece : values[piece.param]))
    .join('')
}

/** Values are percent-encoded. Only a placeholder at the very start, which has to be an address, is not. */
export function fillUrl(template: string, values: ParamValues): string {
  let url = ''
  for (const [index, piece] of piecesOf(template).entries()) {
    if (typeof piece === 'string') {
      url += piece
      continue
    }
    const value = values[piece.param] as string
    // Browsers resolve these two in a path however they are encoded.
    if ((value === '.' || value === '..') && !url.includes('?')) {
      throw new BrowserError('bad-arguments', `"${value}" cannot be part of a URL's path`, `Change ${piece.param}.`)
    }
    url += index === 0 ? value : encodeURIComponent(value.toWellFormed()).replaceAll('*', '%2A')
  }
  return url
}
