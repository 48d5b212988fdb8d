import * as v from 'valibot'
import { BrowserError } from '../../cdp/errors.ts'
import { parseKey, press as pressKey } from '../../page-driver/acting/keys.ts'
import { aimAtField, type Filled, fill } from '../../page-driver/acting/typing.ts'
import { clip } from '../../page-driver/clip.ts'
import type { PageElement } from '../../page-driver/element.ts'
import { definePageTool } from '../pipeline/tool.ts'
import type { Part } from '../pipeline/types.ts'
import { hasOneTarget, longText, ONE_TARGET, ref, target, targetOf } from './arguments.ts'

const SHOWN_VALUE = 300

function holding({ facts, label }: PageElement, { holds }: Filled): string {
  if (facts.field?.secret) return label
  return `${label} holds ${JSON.stringify(clip(holds, SHOWN_VALUE))}`
}

function mismatch(field: PageElement, filled: Filled, text: string, submit: boolean | undefined): BrowserError {
  const cut = filled.holds !== '' && text.startsWith(filled.holds) && !field.facts.field?.secret
  const seen = cut ? `kept only ${filled.holds.length} of ${text.length} characters` : 'does not hold what was given'
  const next = `${submit ? 'Nothing was submitted. ' : ''}See what the page did with it.`
  return new BrowserError('value-mismatch', `${field.facts.ref} ${seen}`, next, { pageText: holding(field, filled) })
}

function remarksOn(field: PageElement, filled: Filled): Part[] {
  if (filled.partly) return ['The editor draws only part of a long text, so only its end was read back.']
  if (filled.unchosen) return ['Its list is open, and the text may not stay unless you choose from it.']
  if (filled.verdict === 'formatted') return ['The page wrote it in its own way:', { page: holding(field, filled) }]
  return filled.verdict === 'unknown' ? ['The page moved on before the field could be read back.'] : []
}

export const type = definePageTool({
  name: 'type',
  description:
    'Set a field by ref or name, replacing its content: text, editor, select (label), checkbox (true/false), date (ISO), range. submit then presses Enter.',
  args: v.pipe(
    v.strictObject({ ...target, text: longText, submit: v.optional(v.boolean()) }),
    v.check((args) => hasOneTarget(args), ONE_TARGET),
  ),
  effect: 'page',
  target: targetOf,
  aim: aimAtField,
  fills: true,
  acts: true,
  recorded: true,
  async run({ text, submit }, { action, element, approve, sight }) {
    const field = element as PageElement
    const filled = await fill(
      action,
      field,
      text,
      async (option) => (await approve({ tool: 'click', args: {} }, option)) ?? option,
      submit,
    )
    if (filled.verdict === 'different') throw mismatch(field, filled, text, submit)
    const submits = submit && filled.verdict !== 'unknown'
    await sight.filled.assertKept(field)
    if (submits) await pressKey(action, field, 'Enter', true)
    else sight.filled.note(field, filled.holds)
    return { parts: [`Set ${field.facts.ref}${submits ? ' and pressed Enter' : ''}.`, ...remarksOn(field, filled)] }
  },
})

export const press = definePageTool({
  name: 'press',
  description: 'Press a key or shortcut (Enter, Control+a), in ref or where the focus is.',
  args: v.strictObject({
    key: v.pipe(
      v.string(),
      v.maxLength(60),
      v.transform(parseKey),
      v.string('must name a key, such as Enter, ArrowDown or Control+a'),
    ),
    ref: v.optional(ref),
  }),
  effect: 'page',
  target: (args) => targetOf(args) ?? { focused: true },
  acts: true,
  recorded: true,
  async run({ key, ref }, { action, element }) {
    const control = element as PageElement
    await pressKey(action, control, key, ref !== undefined)
    // A key at a time is a way to type a secret too.
    const shown = control.facts.field?.secret && key.length === 1 ? 'a key' : key
    return { parts: [`Pressed ${shown}${control.facts.role === 'text' ? '' : ` in ${control.facts.ref}`}.`] }
  },
})
