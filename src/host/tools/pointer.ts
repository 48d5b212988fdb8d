import * as v from 'valibot'
import { modifierName } from '../../page-driver/acting/keys.ts'
import * as pointer from '../../page-driver/acting/pointer.ts'
import { scroll as scrollPane } from '../../page-driver/acting/scrolling.ts'
import type { PageElement } from '../../page-driver/element.ts'
import { definePageTool } from '../pipeline/tool.ts'
import { hasOneTarget, ONE_TARGET, ref, target, targetOf } from './arguments.ts'

const coordinate = v.optional(v.pipe(v.number(), v.minValue(0), v.maxValue(100_000)))
const modifier = v.pipe(v.string(), v.transform(modifierName), v.string('must be Control, Shift, Alt or Meta'))

export const click = definePageTool({
  name: 'click',
  description:
    'Click a control by ref or exact name, or at viewport x,y. Like every action, it waits for the effect and returns what changed.',
  args: v.pipe(
    v.strictObject({
      ...target,
      x: coordinate,
      y: coordinate,
      button: v.optional(v.picklist(['left', 'right', 'middle'])),
      count: v.optional(v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(3))),
      modifiers: v.optional(v.pipe(v.array(modifier), v.maxLength(4))),
    }),
    v.check(
      ({ ref, name, x, y }) =>
        [ref, name, x].filter((each) => each !== undefined).length === 1 && (x === undefined) === (y === undefined),
      'give one of "ref", "name", or both "x" and "y"',
    ),
  ),
  effect: 'page',
  target({ x, y, ...args }) {
    if (x !== undefined && y !== undefined) return { point: { x, y } }
    return args.name !== undefined && args.count === 2 ? { name: args.name, twice: true } : targetOf(args)
  },
  aim: (element) => element.aim(),
  acts: true,
  recorded: true,
  async run({ x, button, count, modifiers }, { action, element }) {
    const control = element as PageElement
    await pointer.click(action, control, { button, count, modifiers, atPoint: x !== undefined })

    return { parts: ['Clicked:', { page: control.label }] }
  },
})

export const hover = definePageTool({
  name: 'hover',
  description: 'Move the mouse over a control or text.',
  args: v.pipe(
    v.strictObject(target),
    v.check((args) => hasOneTarget(args), ONE_TARGET),
  ),
  effect: 'view',
  target: targetOf,
  acts: true,
  recorded: true,
  async run(_args, { action, element }) {
    const control = element as PageElement
    await pointer.hover(action, control)
    return { parts: ['Hovered:', { page: control.label }] }
  },
})

export const drag = definePageTool({
  name: 'drag',
  description: 'Drag ref onto the ref "to".',
  args: v.strictObject({ ref, to: ref }),
  effect: 'page',
  target: targetOf,
  dropTarget: ({ to }) => ({ ref: to }),
  aim: (element) => element.aim(),
  acts: true,
  recorded: true,
  async run(_args, { action, element, dropTarget }) {
    const [source, destination] = [element, dropTarget] as [PageElement, PageElement]
    await pointer.drag(action, source, destination)
    return { parts: ['Dragged:', { page: `${source.label} onto ${destination.label}` }] }
  },
})

export const scroll = definePageTool({
  name: 'scroll',
  description:
    'Scroll the page, or the pane around ref, by amount px (default a screen). ref alone is brought into view.',
  args: v.strictObject({
    direction: v.optional(v.picklist(['down', 'up', 'left', 'right', 'top', 'bottom'])),
    amount: v.optional(v.pipe(v.number(), v.minValue(1), v.maxValue(100_000_000))),
    ref: v.optional(ref),
  }),
  effect: 'view',
  target: targetOf,
  acts: true,
  recorded: true,
  run: async ({ direction, amount }, { action, element }) => ({
    parts: [await scrollPane(action, element, direction, amount)],
  }),
})
