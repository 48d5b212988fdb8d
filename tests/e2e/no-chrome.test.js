import { existsSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { root } from '../../scripts/setup/paths.mjs'
import { chromePath, serve, startDsh, tempDir } from '../support/index.js'

// Only a browser that is found through PATH can be hidden from DSH.
const canHide = process.platform === 'linux' && !existsSync('/opt/google/chrome')

test.runIf(canHide)('with no Chrome, every way in says so, and naming one is enough to go on', async () => {
  const dsh = await startDsh({ env: { PATH: `${dirname(process.execPath)}:${join(root, 'node_modules/.bin')}` } })
  const site = await serve({ '/': '<h1>Reached</h1>' })
  const chat = await (await dsh.workspace()).chat()

  expect(await dsh.route(chat, 'GET /status')).toMatchObject({ problem: { code: 'chrome-not-installed' } })
  expect(await chat.command('/browser')).toMatchObject({ kind: 'error', text: expect.stringContaining('Chrome') })
  expect(await chat.fail('navigate', { url: site.url() })).toMatch(/^chrome-not-installed: .*Install Chrome/)

  // Debian's chromium is a shell script, which needs the PATH that was taken away.
  const wrapper = join(tempDir(), 'chrome')
  writeFileSync(wrapper, `#!/bin/sh\nPATH='${process.env.PATH}' exec '${chromePath()}' "$@"\n`, { mode: 0o755 })
  await dsh.setSettings({ chromePath: wrapper })
  expect(await chat.call('navigate', { url: site.url() })).toContain('Reached')
})
