// npm start and npm run doctor, run as a person runs them.
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { globSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { dshBin, root } from '../../scripts/setup/paths.mjs'
import { OFFLINE_ARGS, onCleanUp, openUi, serve, tempDir } from '../support/index.js'
import { copyCheckout } from './checkout.js'
import { SIGN_IN_BLUE, shareOfColour } from './picture.js'

function homeWith(settings, home = tempDir('home')) {
  mkdirSync(home, { recursive: true })
  writeFileSync(join(home, 'settings.yaml'), JSON.stringify({ 'workspace-browser': settings }))
  return home
}

test('npm start, with no API key, shows the demo in the panel and offers the sample skill', async () => {
  const cwd = copyCheckout('my 项目')
  for (const path of ['node_modules', 'tests/host/node_modules'])
    symlinkSync(join(root, path), join(cwd, path), 'junction')
  homeWith({ chromeArgs: OFFLINE_ARGS, headless: 'always', instanceOnDshExit: 'close' }, join(cwd, '.local/dsh-home'))
  const noModel = await serve()
  const env = { ...process.env, DEEPSEEK_API_KEY: undefined, DEEPSEEK_BASE_URL: noModel.url('') }
  const child = spawn(process.execPath, ['scripts/start.mjs', '--no-open', '--port', '0'], { cwd, env })
  onCleanUp(() => child.kill())
  let output = ''
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (text) => {
      output += text
    })
  }
  await expect.poll(() => output, { timeout: 60_000 }).toContain('Ctrl-C')
  const [, url, demoUrl] = output.match(/DSH +(\S+)\s+Demo site +(\S+)/)

  const ui = await openUi({ url })
  await ui.getByRole('button', { name: 'Continue' }).click()
  await ui.getByRole('button', { name: 'Configure later' }).click()
  await ui.send(`/browser ${demoUrl}`)
  await expect.poll(() => shareOfColour(ui, SIGN_IN_BLUE)).toBeGreaterThan(0.005)
  const [skill] = globSync('*.md', { cwd: join(root, 'demo/skills') })
  await ui.getByText(skill.replace('.md', ''), { exact: true }).waitFor()
  expect(readFileSync(join(cwd, '.local/demo/.workspace-browser/skills', skill), 'utf8')).toContain(demoUrl)

  await ui.close()
  child.kill()
  await once(child, 'exit')
  await expect(fetch(url)).rejects.toThrow()
})

describe('npm run doctor', () => {
  function doctor(home) {
    const options = { cwd: root, env: { ...process.env, DSH_HOME: home }, encoding: 'utf8' }
    return spawnSync(process.execPath, ['scripts/doctor/index.mjs', dshBin], options)
  }

  test('finds nothing wrong with a machine that runs these tests', () => {
    const { stdout, status } = doctor(join(tempDir(), 'unused'))
    expect(stdout).toMatch(/starts and answers.*boots with the plugin.*userQuestions.*No problems found/s)
    expect(status).toBe(0)
  })

  test('names each problem and the next step', () => {
    const home = homeWith({ chromePath: join(tempDir(), 'no-such-chrome'), streamFocusFps: 'fast' })
    writeFileSync(join(home, 'workspace-browser'), '')
    const { stdout, status } = doctor(home)
    for (const problem of ['No profile has the plugin', 'streamFocusFps', 'no-such-chrome', 'cannot be written']) {
      expect(stdout).toMatch(new RegExp(`PROBLEM .*${problem}.*\\n +Next: `))
    }
    expect(status).toBe(1)
  })
})
