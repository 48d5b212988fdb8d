import * as fc from 'fast-check'
import { beforeAll, expect, test } from 'vitest'
import { serve, startDsh } from '../support/index.js'

let chat
let site
let tools

beforeAll(async () => {
  const dsh = await startDsh({
    settings: { confirm: 'never', allowEvaluate: true, allowCdp: true, allowExtract: true },
  })
  site = await serve({ '/': '<button>Go</button><input aria-label="Field">' })
  chat = await (await dsh.workspace()).chat()
  await chat.call('navigate', { url: site.url() })
  tools = chat.requests[0].tools
    .map((tool) => tool.function)
    .filter(({ name }) => name.startsWith('workspace_browser_'))
    .map(({ name, parameters }) => ({ name: name.replace('workspace_browser_', ''), ...parameters }))
})

test.each([
  ['navigate', {}, 'url'],
  ['navigate', { url: 'not an address' }, /address|url/i],
  ['click', {}, /ref|name/],
  ['click', { x: 10 }, 'y'],
  ['click', { selector: '#go' }, /selector|ref/],
  ['click', { name: 'Go', button: 'fourth' }, 'button'],
  ['click', { name: 'Go', count: 1e9 }, 'count'],
  ['type', { name: 'Field' }, 'text'],
  ['scroll', { direction: 'inward' }, 'direction'],
  ['wait', { ms: -1 }, 'ms'],
  ['steps', { steps: [{ tool: 'teleport' }] }, /teleport|tool/],
  ['steps', { steps: [{ tool: 'steps', steps: [] }] }, /steps|tool/],
  ['upload', { name: 'Go', paths: [] }, 'paths'],
])('%s %j is refused, and the message names what is wrong', async (tool, args, culprit) => {
  const error = await chat.fail(tool, args)
  expect(error).toMatch(/^bad-arguments: /)
  expect(error.replace('bad-arguments', '')).toMatch(culprit)
})

test.each([
  ['type', 'text', { name: 'Field', text: 'x'.repeat(200_001) }, '200000'],
  ['steps', 'steps', { steps: Array(101).fill({ tool: 'reload' }) }, '100'],
  ['wait', 'ms', { ms: 60_001 }, '60000'],
  ['upload', 'paths', { name: 'Go', paths: Array(101).fill('a.csv') }, '100'],
])('%s past its limit on %s is refused, and the message gives the limit', async (tool, key, args, limit) => {
  expect(await chat.fail(tool, args)).toMatch(new RegExp(`^bad-arguments: .*${key}.*\\b${limit}\\b`))
})

test('a flood of console messages is cut to 500, and does not push an error out', async () => {
  const flood = "console.error('the cause'); for (let line = 0; line < 800; line++) console.log('line', line)"
  await chat.call('open_tab', { url: site.page(`Busy<script>${flood}</script>`) })
  await expect.poll(() => chat.call('logs', { kind: 'console' })).toMatch(/the cause.*line 799.*440 more/s)
  await chat.call('close_tab')
})

test('every argument of every tool refuses a value of the wrong shape', async () => {
  expect(tools.map(({ name }) => name)).toContain('click')
  for (const { name, properties = {} } of tools) {
    for (const key of Object.keys(properties)) {
      expect(await chat.fail(name, { [key]: [[{}]] }), `${name}.${key}`).toMatch(/^bad-arguments: /)
    }
  }
})

test('odd values give a result or a coded error, and the page is usable afterwards', async () => {
  const odd = fc.constantFrom(
    '',
    ' ',
    'e0',
    'e999999',
    't0',
    'Go',
    'Field',
    '__proto__',
    '\0',
    '\ud800',
    '😀',
    '(',
    -1,
    0,
    0.5,
    1e21,
    null,
    true,
    [],
  )
  // The others would wait for a person, a model or a clock, or would close what the rest need.
  const skipped = ['handoff', 'extract', 'wait', 'close', 'close_tab', 'back']
  const calls = tools
    .filter(({ name }) => !skipped.includes(name))
    .map(({ name, properties = {}, required = [] }) => {
      const values = Object.fromEntries(Object.keys(properties).map((key) => [key, odd]))
      return fc.tuple(fc.constant(name), fc.record(values, { requiredKeys: required }))
    })
  for (const [tool, args] of await fc.sample(fc.oneof(...calls), { seed: 1, numRuns: 120 })) {
    const { text, failed } = await chat.attempt(tool, args)
    if (failed) expect(text, `${tool} ${JSON.stringify(args)}`).toMatch(/^(?!browser-error)[a-z]+(-[a-z]+)*: /)
  }
  await chat.call('navigate', { url: site.url() })
  expect(await chat.call('type', { name: 'Field', text: 'still here' })).toContain('still here')
})
