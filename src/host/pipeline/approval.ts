/** Puts a step before the guards, and after a question makes sure that the answer still fits the page. */
import { BrowserError } from '../../cdp/errors.ts'
import type { Tab } from '../../cdp/tab.ts'
import type { PageElement } from '../../page-driver/element.ts'
import type { ControlFacts } from '../../page-driver/types.ts'
import { authorize } from '../guards/authorize.ts'
import { Control } from '../panel/control.ts'
import { Conversations } from './conversations.ts'
import type { StepClock } from './step-clock.ts'
import type { Caller, Intent } from './types.ts'

export interface Elements {
  element?: PageElement
  dropTarget?: PageElement
}

export interface Approval {
  caller: Caller
  tab: Tab
  clock: StepClock
  intent: Pick<Intent, 'tool' | 'args' | 'effect' | 'dialog'>
  elements: Elements
  findAgain(): Promise<Elements>
}

/** Gives the elements to act on: the same ones, or after a question, the same ones found again. */
export async function approve({ caller, tab, clock, intent, elements, findAgain }: Approval): Promise<Elements> {
  const { workspace, sessionId } = caller
  const { element, dropTarget } = elements
  const { url, dialog } = tab
  const mark = (asking: boolean): void =>
    workspace.part(Conversations).emit('action', sessionId, tab, { tool: intent.tool, box: element?.box, asking })
  const ask: Caller['ask'] = (question, signal) => {
    mark(true)
    return clock.paused(() => caller.ask(question, signal))
  }
  const full: Intent = {
    ...intent,
    pageUrl: url,
    control: element?.facts,
    box: element?.box,
    dropTarget: dropTarget?.facts,
  }
  const { asked } = await authorize({ ...caller, ask, signal: clock.signal }, full)
  if (!asked) {
    if (intent.effect !== 'read') mark(false)
    return elements
  }
  workspace.part(Control).assertFree(sessionId, tab)
  if (tab.url !== url || tab.dialog !== dialog) throw changed()
  const now = await findAgain().catch((error) => Promise.reject(changed(error)))
  if (
    essence(now.element?.facts) !== essence(element?.facts) ||
    essence(now.dropTarget?.facts) !== essence(dropTarget?.facts)
  )
    throw changed()
  mark(false)
  return now
}

function changed(cause?: unknown): BrowserError {
  const next = 'Nothing was done. Take a snapshot.'
  return new BrowserError('page-changed', 'the page changed while the person was deciding', next, { cause })
}

/** All that the person was told about. Classes change with the pointer, and a payment page counts down its minutes. */
function essence(facts: ControlFacts | undefined): string {
  if (!facts) return ''
  const steady = (text = ''): string => text.replace(/\d+(:\d\d)+|\d+\s?(s\b|秒|分)/g, '')
  const { ref, role, name, href, row, dialog, field, form } = facts
  return JSON.stringify([ref, role, steady(name), href, steady(row), steady(dialog), field, form?.action, form?.fields])
}
