import { toJsonSchema } from '@valibot/to-json-schema'
import { BrowserError } from '../../cdp/errors.ts'
import { TOOL_PREFIX } from '../../protocol/tools.ts'
import { Secrets } from '../guards/secrets.ts'
import type { ToolRegistration } from '../plugin.ts'
import { codedError } from './failures.ts'
import { partsOfFailure, renderParts } from './output.ts'
import type { Definition } from './tool.ts'
import type { Caller, StepResult } from './types.ts'

/** Limits and patterns are checked here, and would cost tokens in every request. Some also confuse DSH's code preset. */
const KEPT_KEYWORDS = new Set(['type', 'properties', 'required', 'items', 'enum', 'description'])

/** A tool as DSH takes it. `run` gets the arguments unchecked: see `parseArguments`. */
export function registrationOf(
  { name, description, args }: Pick<Definition<unknown>, 'name' | 'description' | 'args'>,
  run: (args: unknown, caller: Caller) => Promise<StepResult>,
): ToolRegistration {
  return {
    name: TOOL_PREFIX + name,
    description,
    parameters: leanSchema(toJsonSchema(args, { errorMode: 'ignore', typeMode: 'input' })),
    async run(given, caller) {
      const { workspace } = caller
      try {
        const { parts, image, card } = await run(given, caller)
        const control = card?.control && workspace.part(Secrets).mask(card.control)
        return { text: renderParts(workspace, parts), image, card: card && { ...card, control } }
      } catch (error) {
        const coded = error instanceof BrowserError ? error : codedError(error, caller)
        throw new Error(renderParts(workspace, partsOfFailure(coded)))
      }
    },
  }
}

function leanSchema(schema: object): Record<string, unknown> {
  const kept = Object.entries(schema).filter(([key, value]) => KEPT_KEYWORDS.has(key) && value?.length !== 0)
  const lean = ([key, value]: [string, object]): [string, unknown] => {
    if (key === 'items') return [key, leanSchema(value)]
    if (key !== 'properties') return [key, value]
    return [key, Object.fromEntries(Object.entries(value).map(([name, each]) => [name, leanSchema(each)]))]
  }
  return Object.fromEntries(kept.map(lean))
}
