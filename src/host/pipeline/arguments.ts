import * as v from 'valibot'
import { BrowserError } from '../../cdp/errors.ts'
import type { Definition } from './tool.ts'

/** Checks a call's arguments. Models send `null` for what they mean to leave out, so that counts as absent. */
export function parseArguments<Args>({ name, args }: Pick<Definition<Args>, 'name' | 'args'>, given: unknown): Args {
  const isObject = typeof given === 'object' && given !== null && !Array.isArray(given)
  const present = isObject
    ? Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null))
    : (given ?? {})
  const result = v.safeParse(args, present)
  if (result.success) return result.output
  const problems = result.issues.slice(0, 3).map(describe).join('; ')
  throw new BrowserError('bad-arguments', problems, `Nothing was done. Call ${name} as its definition says.`)
}

/** Never repeats a value, which may be a secret. */
function describe(issue: v.BaseIssue<unknown>): string {
  const path = v.getDotPath(issue)?.slice(0, 60)
  if (path === undefined) return issue.kind === 'schema' ? 'the arguments must be an object' : issue.message
  if (issue.expected === 'never') return `there is no argument "${path}"`
  if (issue.input === undefined) return `"${path}" is missing`
  if (issue.type === 'max_length') return `"${path}" is longer than the limit of ${issue.requirement}`
  if (issue.type === 'min_length' || issue.type === 'non_empty') return `"${path}" is empty`
  return issue.message.startsWith('Invalid')
    ? `"${path}" must be ${issue.expected ?? issue.type}`
    : `"${path}" ${issue.message}`
}
