/** Turns a step that worked into something a skill can keep: no ref, no position and no secret. */
import type { PageElement } from '../../page-driver/element.ts'
import type { Elements } from './approval.ts'
import type { RecordedAction, Step } from './types.ts'

export type Draft = Omit<RecordedAction, 'number' | 'endUrl'>

const POINTERS = new Set(['ref', 'name', 'to', 'x', 'y'])

/** Must be started before the action, which may take its element away. */
export async function draftOf({ tool, args }: Step, url: string, { element, dropTarget }: Elements): Promise<Draft> {
  // A key at a time is a way to type a secret too.
  const types = tool === 'type' || (tool === 'press' && /^(Shift\+)?.$/.test(String(args.key)))
  const secret = types && element?.facts.field?.secret === true
  const kept = Object.entries(args).filter(
    ([key, value]) => value !== undefined && !POINTERS.has(key) && !(secret && (key === 'text' || key === 'key')),
  )
  const draft: Draft = { tool, args: Object.fromEntries(kept), url, ...(secret && { secret }) }
  const aimed = ['ref', 'name', 'x'].some((key) => args[key] !== undefined)
  // A key goes to whatever has the focus; where that is a control, a replay makes sure that it is the same one.
  const subject = aimed || (element && element.facts.role !== 'text') ? element : undefined
  const [target, to] = await Promise.all([describe(subject), describe(dropTarget)])
  const lost = (subject && !target?.locator) || (dropTarget && !to?.locator) || (args.ref !== undefined && !element)
  const unreplayable =
    subject?.facts.role === 'canvas'
      ? 'it was a click on a canvas'
      : lost
        ? 'nothing sets its control apart'
        : undefined
  return { ...draft, target: target?.locator, to: to?.locator, around: target?.around, unreplayable }
}

function describe(element: PageElement | undefined): Promise<Awaited<ReturnType<PageElement['describe']>> | undefined> {
  return element?.describe().catch(() => undefined) ?? Promise.resolve(undefined)
}
