// The plugin as people install it, with nothing of this checkout in reach. pnpm fetches its dependencies.
import { execFileSync, execSync } from 'node:child_process'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { beforeAll, expect, test } from 'vitest'
import { openUi, startDemo, startDsh, startHeadless } from '../support/index.js'
import { copyCheckout } from './checkout.js'
import { PROMPT, placeOrder } from './order-job.js'
import { NOTICE_GREEN, shareOfColour } from './picture.js'

const env = { npm_config_prefer_offline: 'true' }
const settings = { instanceOnDshExit: 'close' }
const sources = {}
let demo

beforeAll(async () => {
  demo = await startDemo()
  const cwd = copyCheckout('plugin')
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid', '-c', 'commit.gpgsign=false']
  for (const args of [['init'], ['add', '--force', '.'], ['commit', '--no-verify', '-m', 'Copy']]) {
    execFileSync('git', [...identity, ...args], { cwd, stdio: 'pipe' })
  }
  sources['a git URL'] = `git+${pathToFileURL(cwd)}`
  sources['a tarball'] = join(cwd, execSync('npm pack --silent', { cwd, encoding: 'utf8' }).trim())
})

test.each(['a git URL', 'a tarball'])('installed from %s, it does the job and shows it', async (source) => {
  const dsh = await startDsh({ plugin: sources[source], env, settings })
  const chat = await (await dsh.workspace()).chat()
  const ui = await openUi(dsh, { chat })
  await ui.send(`/browser ${demo.url()} ${PROMPT}`)
  expect(await chat.heard()).toContain(PROMPT)
  await placeOrder(chat, demo)
  await expect.poll(() => shareOfColour(ui, NOTICE_GREEN)).toBeGreaterThan(0.015)
  await ui.close()
  await dsh.stop()
})

test('under the headless profile it does the job, refuses what needs a person, and lets DSH exit', async () => {
  const { dsh, chat } = await startHeadless(PROMPT, { plugin: sources['a tarball'], env })
  await chat.call('navigate', { url: demo.url() })
  await placeOrder(chat, demo)

  const { id } = demo.orders.at(-1)
  await chat.call('navigate', { url: demo.url(`/orders?q=${id}`) })
  expect(await chat.fail('click', { name: 'Delete' })).toMatch(/^needs-approval:/)
  expect(demo.orders.at(-1).id).toBe(id)

  await chat.finish('The order is placed.')
  expect(await dsh.exited).toBe(0)
  expect(dsh.output()).toContain('The order is placed.')
})
