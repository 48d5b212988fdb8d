import { describe, expect, test, vi } from 'vitest'
import { startNewerHost } from './newer-host.js'
import { statusesOf } from './requests.js'

const ADMITTED = [200, 101]
/** How a newer host changes a volatile field. */
const WRITE = Symbol.for('cosmokit.volatile.write')
const peerOf = ({ headers }) => headers.cookie && { principal: { kind: headers.cookie } }

describe('the login', () => {
  test('is checked with requestRejection where that is all there is', async () => {
    const connection = { requestRejection: ({ headers }) => (headers.cookie ? undefined : 401) }
    const { routeUrl } = await startNewerHost({ services: () => ({ connection }) })
    expect(await statusesOf(routeUrl)).toEqual([401, 401])
    expect(await statusesOf(routeUrl, { cookie: 'owner', origin: 'dsh-app://app' })).toEqual(ADMITTED)
  })

  test('is enough on a host whose peers have no principal', async () => {
    const connection = { admit: ({ headers }) => (headers.cookie ? { peer: {} } : { rejection: 401 }) }
    const { routeUrl } = await startNewerHost({ services: () => ({ connection }) })
    expect(await statusesOf(routeUrl)).toEqual([401, 401])
    expect(await statusesOf(routeUrl, { cookie: 'owner' })).toEqual(ADMITTED)
  })

  test.each([
    ['admit', { services: () => ({ connection: { admit: (request) => ({ peer: peerOf(request) }) } }) }],
    ['the web server', { admitted: peerOf }],
  ])('must be the owner’s when %s names a peer', async (_, host) => {
    const { routeUrl } = await startNewerHost(host)
    expect(await statusesOf(routeUrl, { cookie: 'guest' })).toEqual([403, 403])
    expect(await statusesOf(routeUrl, { cookie: 'owner' })).toEqual(ADMITTED)
  })

  test('keeps everyone out until its service is up', async () => {
    const { ctx, routeUrl } = await startNewerHost()
    expect(await statusesOf(routeUrl)).toEqual([503, 503])
    ctx.provide('connection', { requestRejection: () => undefined })
    expect(await statusesOf(routeUrl)).toEqual(ADMITTED)
  })
})

test('settings come from the plugin’s config, and change without a reload', async () => {
  const configure = vi.fn(() => () => {})
  const { ctx, fiber, tools } = await startNewerHost({
    config: { allowCdp: true },
    services: () => ({ settings: { configure, describe: () => [] } }),
  })
  expect(configure.mock.calls.map(([page, owner]) => [page, owner.uid])).toEqual([[{ auto: false }, fiber.uid]])
  expect(tools.has('workspace_browser_cdp')).toBe(true)
  expect(tools.has('workspace_browser_evaluate')).toBe(false)

  fiber.config.allowEvaluate[WRITE](true)
  ctx.emit('loader/volatile-update')
  expect(tools.has('workspace_browser_evaluate')).toBe(true)
})

test('a saved setting is in force by the time that saving ends', async () => {
  const services = (host) => ({
    connection: { requestRejection: () => undefined },
    settings: {
      describe: () => [],
      async update(namespace, patch) {
        expect([namespace, patch]).toEqual(['workspace-browser', { allowExtract: true }])
        host.fiber.config.allowExtract[WRITE](true)
      },
    },
  })
  const { routeUrl, tools } = await startNewerHost({ services })
  const headers = { 'content-type': 'application/json' }
  await fetch(routeUrl('/settings'), { method: 'POST', headers, body: '{"allowExtract":true}' })
  expect(tools.has('workspace_browser_extract')).toBe(true)
})

test('a mention is expanded for a stored session, under a source kind that is not "plugin"', async () => {
  const { ctx, agent } = await startNewerHost()
  const messages = [{ source: { kind: 'user' }, content: [{ type: 'text', text: '@browser-window/Chrome go' }] }]
  const decision = await ctx.waterfall('agent/pre-step', { agent, messages }, async () => ({ kind: 'enter', messages }))
  expect(decision.messages[1].source.kind).toBe('workspace-browser')
  expect(decision.messages[1].content[0].text).toContain('workspace_browser_')
})
