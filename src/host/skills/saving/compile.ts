import { BrowserError } from '../../../cdp/errors.ts'
import type { Locator } from '../../../page-driver/types.ts'
import type { ParamValues } from '../../../protocol/skills.ts'
import { HIDDEN } from '../../guards/mask-tokens.ts'
import { Secrets } from '../../guards/secrets.ts'
import type { RecordedAction } from '../../pipeline/types.ts'
import type { Workspace } from '../../workspace/workspace.ts'
import { isReplayable, keptArguments, mapTexts, opensPage, type SkillStep, textsOf } from '../file/steps.ts'
import { wordsOf } from '../words.ts'
import { PageTrail } from './page-trail.ts'
import { isCommonplace, splitCell, Templates } from './templates.ts'

function typedIn(actions: RecordedAction[]): string[] {
  return actions.flatMap(({ tool, args }) => (tool === 'type' && typeof args.text === 'string' ? [args.text] : []))
}

/** The step that an action amounts to, or why there is none. Whatever involves a secret is left to the person. */
export function stepOf(workspace: Workspace, action: RecordedAction): SkillStep | string {
  const words = wordsOf(workspace)
  const holdsSecret = (step: SkillStep): boolean =>
    textsOf(step).some((text) => workspace.part(Secrets).mask(text).includes(HIDDEN))
  const handoff = (reason: string): SkillStep => ({ tool: 'handoff', args: { reason } })
  const { tool, target, to } = action
  const args = tool === 'select_tab' ? { url: action.endUrl } : keptArguments(action)
  // A tab's address becomes a pattern, which leaves secrets out.
  const hasSecret = action.secret || (tool !== 'select_tab' && holdsSecret({ tool, args }))

  if (hasSecret && opensPage(action)) return handoff(words.openSecretAddress)
  if (hasSecret && tool === 'handoff') return handoff(workspace.part(Secrets).mask(String(args.reason)))
  if (hasSecret && tool === 'wait') return { tool, args: {} }
  if (hasSecret) {
    return handoff([words.enterSecret(target?.name ?? ''), ...(args.submit ? [words.thenEnter] : [])].join(' '))
  }
  // Reading the whole page in place of a part that has no name does no harm.
  if (action.unreplayable && (tool === 'get_text' || tool === 'screenshot')) return { tool, args }
  if (action.unreplayable) return action.unreplayable
  if (!isReplayable(tool)) return 'a skill cannot hold this tool'
  if (holdsSecret({ tool, args: {}, target, to })) return 'its control is known only by a secret'
  return { tool, args, target, to }
}

function requireStep(workspace: Workspace, action: RecordedAction): SkillStep {
  const step = stepOf(workspace, action)
  if (typeof step !== 'string') return step
  throw new BrowserError(
    'skill-invalid',
    `action ${action.number} (${action.tool}) cannot be replayed: ${step}`,
    'Do the task again without it, or save the prose alone with from=0.',
  )
}

/** The locator with its row named by the parameters, if they choose it: the recorded row's other texts would pin it. */
function chosenByParams(
  templates: Templates,
  target: Locator,
  row: string[],
  typedLater: string[],
): Locator | undefined {
  const cells = row
    .filter((cell) => cell !== target.name)
    .map((cell) => ({ cell, text: templates.paramOf(cell) ? cell : splitCell(cell).text }))
    // A short value that is about to be typed, such as a new quantity, is in the row by chance.
    .filter(({ text }) => !(isCommonplace(text) && typedLater.includes(text)))
  const whole = cells.filter(({ text }) => templates.paramOf(text))
  const partly = cells.filter(({ text }) => templates.mentions(text))
  const isNamed = templates.mentions(target.name)
  const holding = whole.length > 0 || isNamed ? whole : partly
  // A value that is about to be typed chooses the row only if no other does.
  const surer = holding.filter(({ text }) => !typedLater.includes(text))
  const choosers = (surer.length > 0 ? surer : holding).map(({ cell }) => cell)
  if (choosers.length === 0 && !isNamed) return undefined
  // A choice among a row's own options leaves the row as it was.
  const keepsRow = choosers.length === 0 && /^(radio|checkbox|option|menuitem\w*)$/.test(target.role)
  return {
    ...target,
    within: [...choosers, ...(target.within ?? []).filter((text) => keepsRow || !row.includes(text))],
  }
}

/** A dialog or section that is titled after the chosen row has another title next time. */
function withoutTitlesOf(chosenTexts: string[], templates: Templates, target: Locator, row: string[]): Locator {
  const echoes = (title: string): boolean => chosenTexts.some((text) => !isCommonplace(text) && title.includes(text))
  const stays = (text: string): boolean => row.includes(text) || templates.mentions(text) || !echoes(text)
  return { ...target, within: target.within?.filter(stays) }
}

/** No part of a task: closing a tab other than the current one, or paging through text that a replay reads whole. */
function isIncidental({ tool, args, url, endUrl }: RecordedAction): boolean {
  if (tool === 'get_text') return Number(args.cursor) > 1
  return tool === 'close_tab' && args.tab !== undefined && url === endUrl
}

/** A skill starts from an address, so that it runs whatever the tab shows. */
function withOpening(actions: RecordedAction[]): RecordedAction[] {
  const [first] = actions
  if (!first || opensPage(first)) return actions
  // A handoff may have come before there was a tab.
  const url = first.tool === 'select_tab' ? first.endUrl : first.url || first.endUrl
  const opening = { number: first.number, tool: 'navigate', args: { url }, url: '', endUrl: url }
  return [opening, ...actions.slice(url === first.url && first.tool !== 'select_tab' ? 0 : 1)]
}

/** A card's fields, or a code that is split over several boxes, need the person once. */
function addStep(steps: SkillStep[], step: SkillStep): void {
  const last = steps.at(-1)
  if (last?.tool !== 'handoff' || step.tool !== 'handoff' || last.page !== step.page) steps.push(step)
  else if (!String(last.args.reason).includes(String(step.args.reason))) last.args.reason += ` ${step.args.reason}`
}

/** A form that was refused stays where it is, and one whose sign-in has run out goes elsewhere than it did that day. */
function addArrival(steps: SkillStep[], trail: PageTrail, last: RecordedAction | undefined): void {
  const lastPage = steps.findLast((step) => step.tool !== 'wait')?.page
  if (lastPage === undefined || !last?.endUrl) return
  const page = trail.patternOf(last.endUrl)
  const mayLeave = /^(click|press|dialog)$/.test(last.tool) || last.args.submit
  if (page !== lastPage || mayLeave) steps.push({ tool: 'wait', args: {}, page })
}

/** Turns what was done once into steps, with a placeholder wherever one of `values` was used. */
export function compileSteps(workspace: Workspace, recorded: RecordedAction[], values: ParamValues): SkillStep[] {
  const actions = withOpening(recorded.filter((action) => !isIncidental(action)))
  const templates = new Templates(values, typedIn(actions))
  const trail = new PageTrail(templates, (text) => workspace.part(Secrets).mask(text))
  const steps: SkillStep[] = []
  const chosenTexts: string[] = []
  // After going to an address that is all a parameter, nothing is known about the pages.
  let pagesAreKnown = true

  for (const [index, action] of actions.entries()) {
    if (opensPage(action)) addArrival(steps, trail, actions[index - 1])
    const done = requireStep(workspace, action)
    const { around = [] } = action
    const chosen = done.target && chosenByParams(templates, done.target, around, typedIn(actions.slice(index)))
    const target = done.target && withoutTitlesOf(chosenTexts, templates, chosen ?? done.target, around)
    const step = mapTexts({ ...done, target }, (text, kind) =>
      kind === 'page' ? trail.patternOf(text) : templates[kind](text),
    )
    if (opensPage(action)) {
      trail.jump()
      pagesAreKnown = !templates.paramOf(String(action.args.url))
    } else if (pagesAreKnown && !('url' in step.args) && step.tool !== 'wait') step.page = trail.patternOf(action.url)
    if (chosen) {
      chosenTexts.push(...around.map((cell) => splitCell(cell).text))
      trail.choose(chosenTexts)
    }
    addStep(steps, step)
  }
  addArrival(steps, trail, actions.at(-1))
  return steps
}
