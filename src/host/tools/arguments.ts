/** Arguments that several tools share. */
import * as v from 'valibot'
import type { Target } from '../../page-driver/types.ts'

export const ref = v.pipe(
  v.string(),
  v.transform((text) => text.trim().replace(/^\[(.*)\]$/, '$1')),
  v.regex(/^e\d{1,9}$/, 'must be a ref such as e12'),
)

export const longText = v.pipe(v.string(), v.maxLength(200_000))
export const phrase = v.pipe(v.string(), v.trim(), v.nonEmpty(), v.maxLength(2000))
export const url = v.pipe(v.string(), v.trim(), v.nonEmpty(), v.maxLength(32_000))
export const tabId = v.pipe(v.string(), v.trim(), v.regex(/^t\d{1,9}$/, 'must be a tab id such as t3'))

/** A control, by its ref or by its name. */
export const target = { ref: v.optional(ref), name: v.optional(phrase) }

export interface TargetArgs {
  ref?: string
  name?: string
}

export const ONE_TARGET = 'give either "ref" or "name"'

export function hasOneTarget({ ref, name }: TargetArgs): boolean {
  return (ref === undefined) !== (name === undefined)
}

export function targetOf({ ref, name }: TargetArgs): Target | undefined {
  if (ref !== undefined) return { ref }
  return name === undefined ? undefined : { name }
}
