import { createHash } from 'node:crypto'
import { beforeAll, expect, test } from 'vitest'
import { serve, startDsh } from '../support/index.js'
import { buttonOf, openPanel, openStream, panelOf } from './support.js'

const [USER, PASSWORD] = ['zhang', 'correct-horse-龙井']
const BASIC = Buffer.from(`${USER}:${PASSWORD}`).toString('base64')
const md5 = (...parts) => createHash('md5').update(parts.join(':')).digest('hex')

const SCHEMES = {
  Basic: {
    challenge: 'Basic realm="Office"',
    accepts: ({ headers }) => headers.authorization === `Basic ${BASIC}`,
  },
  Digest: {
    challenge: 'Digest realm="Office", nonce="n"',
    accepts: ({ headers, url }) =>
      headers.authorization?.includes(`response="${md5(md5(USER, 'Office', PASSWORD), 'n', md5('GET', url))}"`),
  },
}

let dsh
let chat
let ui

const card = () => panelOf(ui).getByRole('alertdialog', { name: /^Sign in to / })

/** A site that echoes the password and the header, as a careless one might. */
function protectedSite({ challenge, accepts }) {
  return serve({
    '*': (req, res) =>
      accepts(req)
        ? `Welcome to ${req.url}, with ${PASSWORD} (${req.headers.authorization})`
        : void res.writeHead(401, { 'www-authenticate': challenge }).end(),
  })
}

async function signIn(password) {
  await card().getByLabel('User name').fill(USER)
  await card().getByLabel('Password').fill(password)
  await buttonOf(card(), 'Sign in').click()
}

beforeAll(async () => {
  dsh = await startDsh()
  chat = await (await dsh.workspace()).chat()
  ui = await openPanel(dsh, chat)
})

test.each([
  ['Basic', []],
  // With an allow-list the URL rules intercept the same request.
  ['Digest', ['127.0.0.1']],
])('the model hands a %s challenge to the person, and never learns the password', async (scheme, allowedDomains) => {
  await dsh.setSettings({ allowedDomains })
  const site = await protectedSite(SCHEMES[scheme])
  expect(await chat.fail('navigate', { url: site.url('/desk') })).toMatch(/^navigation-failed: .*HTTP 401.*handoff/)
  chat.onQuestion(() => new Promise(() => {}))
  const handedBack = chat.call('handoff', { reason: 'Sign in' })

  await signIn('wrong')
  await card().getByText('did not accept').waitFor()
  await signIn(PASSWORD)
  await card().waitFor({ state: 'detached' })
  await buttonOf(panelOf(ui), 'Hand back').click()
  expect(await handedBack).toContain('Welcome to /desk')
  expect(await chat.call('navigate', { url: site.url('/other') })).toContain('Welcome to /other')
  await chat.call('logs')
  for (const secret of [PASSWORD, BASIC]) expect((await chat.heard()) + dsh.output()).not.toContain(secret)
  await chat.finish()
})

test('a password goes only to the site that the card named, and other 401s get no card', async () => {
  const [first, second] = await Promise.all([protectedSite(SCHEMES.Basic), protectedSite(SCHEMES.Basic)])
  const stream = await openStream(chat)
  stream.watch()
  const tab = stream.state.shown
  const origin = first.url('')
  const answer = () => stream.send({ type: 'sign-in', tab, origin, username: USER, password: PASSWORD })
  stream.send({ type: 'navigate', tab, url: first.url() })
  await expect.poll(() => stream.state.challenge).toEqual({ origin, state: 'asking' })

  first.routes['*'] = (_req, res) => void res.writeHead(302, { location: second.url() }).end()
  answer()
  await expect.poll(() => stream.state.challenge).toEqual({ origin: second.url(''), state: 'asking' })
  answer()
  await expect.poll(stream.refusals).toEqual(['page-changed'])
  expect(second.requests.filter(({ headers }) => headers.authorization)).toEqual([])

  stream.send({ type: 'navigate', tab, url: second.page((_req, res) => void res.writeHead(401).end()) })
  await expect.poll(() => stream.state.challenge).toBeNull()
})

test('the URL rules still hold for the load that answers a challenge', async () => {
  await dsh.setSettings({ allowedDomains: ['127.0.0.1'] })
  const site = await protectedSite(SCHEMES.Basic)
  site.routes['/onward'] = (req, res) =>
    void (
      SCHEMES.Basic.accepts(req)
        ? res.writeHead(302, { location: site.crossUrl('/outside') })
        : res.writeHead(401, { 'www-authenticate': SCHEMES.Basic.challenge })
    ).end()
  await chat.fail('navigate', { url: site.url('/onward') })
  await chat.finish()
  await signIn(PASSWORD)
  await expect.poll(() => site.requests.at(-1).headers.authorization).toBeDefined()
  await expect.poll(() => buttonOf(card(), 'Sign in').isEnabled()).toBe(true)
  expect(site.requests.map(({ path }) => path)).not.toContain('/outside')
})
