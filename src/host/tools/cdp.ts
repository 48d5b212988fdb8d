import * as v from 'valibot'
import { BrowserError } from '../../cdp/errors.ts'
import { CdpError, type CdpMethod } from '../../cdp/session.ts'
import type { Target } from '../../page-driver/types.ts'
import { Secrets } from '../guards/secrets.ts'
import { isReadable } from '../guards/urls.ts'
import { definePageTool, type PageCall } from '../pipeline/tool.ts'
import { rawOutput } from './raw-output.ts'

/** Nothing here runs script, navigates, or reaches cookies, files or another tab. */
const READS = [
  'DOM.getDocument',
  'DOM.querySelector',
  'DOM.querySelectorAll',
  'DOM.describeNode',
  'DOM.getAttributes',
  'DOM.getOuterHTML',
  'DOM.getBoxModel',
  'DOM.getNodeForLocation',
  'Accessibility.getPartialAXTree',
  'Accessibility.queryAXTree',
  'Page.getLayoutMetrics',
  'Performance.enable',
  'Performance.getMetrics',
] satisfies CdpMethod[]
const ACTS = [
  'Emulation.setDeviceMetricsOverride',
  'Emulation.clearDeviceMetricsOverride',
  'Emulation.setEmulatedMedia',
  'Input.dispatchMouseEvent',
  'Input.dispatchKeyEvent',
  'Input.insertText',
] satisfies CdpMethod[]

const Args = v.pipe(
  v.strictObject({
    method: v.picklist([...READS, ...ACTS]),
    params: v.optional(v.record(v.string(), v.unknown()), {}),
  }),
  v.check(
    ({ method, params }) => method !== 'Input.dispatchMouseEvent' || [params.x, params.y].every(Number.isFinite),
    'a mouse event needs the numbers "x" and "y"',
  ),
  // Such a command pastes the person's clipboard or submits a form, whatever key it comes with.
  v.check(({ params }) => params.commands === undefined, 'editing "commands" are not allowed'),
)
type Args = v.InferOutput<typeof Args>

/** The element that input will reach, which the guards then judge as they would for a click or a key. */
function receiverOf({ method, params }: Args): Target | undefined {
  if (method === 'Input.dispatchMouseEvent') return { point: { x: params.x as number, y: params.y as number } }
  return method.startsWith('Input.') ? { focused: true } : undefined
}

function send({ method, params }: Args, { tab }: PageCall): Promise<unknown> {
  return tab.session.send(method, params as never).catch((error) => {
    if (!(error instanceof CdpError)) throw error
    throw new BrowserError('bad-arguments', 'Chrome refused the command', 'Check its params.', {
      pageText: error.message,
    })
  })
}

export const cdp = definePageTool({
  name: 'cdp',
  description: 'Send a Chrome DevTools Protocol command to the tab. Prefer the other tools.',
  args: Args,
  setting: 'allowCdp',
  effect: ({ method }) => (READS.some((read) => read === method) ? 'read' : 'page'),
  target: receiverOf,
  acts: true,
  async run(args, call) {
    const { action, caller, driver, element, tab } = call
    if (driver.page.frames().some((frame) => /^http/.test(frame.url()) && !isReadable(caller.workspace, frame.url()))) {
      throw new BrowserError('url-blocked', 'the page holds a frame that may not be read', 'Use the other tools.')
    }
    const isSecret = args.method === 'Input.insertText' && element?.facts.field?.secret
    if (isSecret) caller.workspace.part(Secrets).remember(String(args.params.text))
    await action.watch(element)
    const reply = await action.input(() => (element ? tab.quietly(() => send(args, call)) : send(args, call)))
    return { parts: element ? ['Sent to:', { page: element.label }] : rawOutput(JSON.stringify(reply), call) }
  },
})
