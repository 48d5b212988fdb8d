/** The pipeline. Single tools, `steps` and skill replays all run their steps through here. */
import { abortError } from '../../cdp/deadline.ts'
import { BrowserError } from '../../cdp/errors.ts'
import type { Tab } from '../../cdp/tab.ts'
import { Downloads } from '../files/downloads.ts'
import { toolNamed } from '../tools/catalog.ts'
import { parseArguments } from './arguments.ts'
import { type Conversation, Conversations } from './conversations.ts'
import { newsOfCurrentPage } from './current-page.ts'
import { returnToOpener, tabFor } from './current-tab.ts'
import { codedError, dialogText } from './failures.ts'
import { PageStep } from './page-step.ts'
import { type Draft, draftOf } from './recording.ts'
import { inTurn } from './tab-queue.ts'
import type { PageTool, Tool } from './tool.ts'
import type { Caller, Part, Step, StepOptions, StepResult } from './types.ts'

/** Throws only `BrowserError`. */
export async function runStep(
  caller: Caller,
  step: Step,
  { observe = true, record = true }: StepOptions = {},
): Promise<StepResult> {
  const conversation = caller.workspace.part(Conversations).get(caller.sessionId)
  try {
    if (caller.signal.aborted) throw abortError(caller.signal)
    const { tool, args } = checkStep(caller, step)
    const { result, draft } = await conversation.whileBusy(async () => {
      if (tool.kind === 'page') return runInPage(tool, { ...step, args }, caller, { observe, record })
      const url = conversation.tab?.url ?? ''
      const result = await tool.run(args, {
        caller,
        observe,
        checkStep: (inner) => void checkStep(caller, inner),
        runStep: (inner, options) => runStep(caller, inner, { record, ...options }),
      })
      const draft = tool.recorded && record ? await draftOf({ tool: tool.name, args }, url, {}) : undefined
      return { result, draft }
    })
    return draft ? numbered(result, conversation.record({ ...draft, endUrl: conversation.tab?.url ?? '' })) : result
  } catch (error) {
    throw codedError(error, caller)
  }
}

/** Throws unless the step names a tool that is on, with arguments that fit it. */
function checkStep({ workspace }: Caller, step: Step): { tool: Tool; args: Step['args'] } {
  const tool = toolNamed(step.tool)
  if (!tool || (tool.setting && !workspace.settings.get()[tool.setting])) {
    throw new BrowserError(
      'bad-arguments',
      `there is no tool ${JSON.stringify(step.tool.slice(0, 40))}`,
      'Nothing was done.',
    )
  }
  // A locator stands in for the arguments that name a target.
  const stand = tool.kind === 'page' ? { ...(step.target && { ref: 'e0' }), ...(step.to && { to: 'e0' }) } : undefined
  const given = step.target || step.to ? { ...step.args, ...stand } : step.args
  return { tool, args: parseArguments<Step['args']>(tool, given) }
}

function numbered(result: StepResult, number: number): StepResult {
  const [first, ...rest] = result.parts
  const parts = typeof first === 'string' ? [`#${number} ${first}`.trimEnd(), ...rest] : [`#${number}`, ...result.parts]
  return { ...result, number, parts }
}

async function runInPage(
  tool: PageTool<Step['args']>,
  given: Step,
  caller: Caller,
  options: Required<StepOptions>,
): Promise<{ result: StepResult; draft?: Draft }> {
  const step = { ...given, args: (await tool.prepare?.(given.args, caller)) ?? given.args }
  const ref = typeof step.args.ref === 'string' ? step.args.ref : undefined
  const mayFallBack = tool.effect === 'read' || step.target !== undefined
  const { tab, note = '' } = await tabFor(caller, { opens: tool.opens, ref, mayFallBack })
  const page = (): ReturnType<PageStep['run']> => new PageStep(tool, step, caller, tab, options).run()
  const { result, draft, popups } = await inTurn(tab, caller.signal, page)
  const moved = await follow(
    caller,
    caller.workspace.part(Conversations).get(caller.sessionId),
    popups,
    options.observe,
  )
  // A popup that only held a download has closed, and leaves the report to the step that opened it.
  const downloads = tab.closed ? [] : await caller.workspace.part(Downloads).report(caller, tool.waits === true)
  const [first = '', ...rest] = result.parts
  return { result: { ...result, parts: [first, note, ...rest, ...moved, ...downloads], downloads }, draft }
}

/** Goes where the page took the person: into a popup that it opened, or back from one that closed. */
async function follow(caller: Caller, conversation: Conversation, popups: Tab[], observe: boolean): Promise<Part[]> {
  const from = conversation.tab
  const open = popups.filter((popup) => !popup.closed)
  const popup = open.at(-1)
  if (popup) conversation.select(popup)
  const tab = popup ?? returnToOpener(conversation)
  if (!tab) return []
  const said = popup
    ? `It opened ${open.map(({ id }) => id).join(' and ')}. ${tab.id} is the current tab now; ${from?.id ?? 'its opener'} stays open.`
    : `Back in ${tab.id}.`
  if (tab.dialog)
    return [said, { page: dialogText(caller.workspace, tab.dialog) }, 'It shows this dialog: answer it with dialog.']
  const seen = await newsOfCurrentPage({ observe, runStep: (step, options) => runStep(caller, step, options) }, true)
  const back = tab.closed ? returnToOpener(conversation) : undefined
  return back ? [`It opened ${tab.id}, which closed at once.`] : [said, ...seen]
}
