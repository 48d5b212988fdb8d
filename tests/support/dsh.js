import { execFile, spawn } from 'node:child_process'
import { EventEmitter, once } from 'node:events'
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { addressIn, callApi, postToApi } from '../../scripts/setup/dsh-api.mjs'
import { addPlugin, dshBin, root, toolEnv } from '../../scripts/setup/paths.mjs'
import { Chat } from './chat.js'
import { OFFLINE_ARGS } from './chrome.js'
import { onCleanUp, reportProblem, tempDir } from './cleanup.js'
import { Model } from './model.js'

const TEXT_MODEL = 'deepseek-v4-flash'
const IMAGE_MODEL = 'sees-images'
const EXIT_WITH_PARENT = new URL('exit-with-parent.js', import.meta.url).href

/** Test settings keep the offline flags, whatever other flags they add. */
const offline = (settings) => ({ ...settings, chromeArgs: [...OFFLINE_ARGS, ...(settings.chromeArgs ?? [])] })

function writeSettings(home, settings) {
  // A window this wide keeps DSH from compacting a long test's history.
  const contextWindow = 1e9
  const models = [
    { id: TEXT_MODEL, contextWindow },
    { id: IMAGE_MODEL, contextWindow, inputModalities: ['text', 'image'] },
  ]
  const document = {
    'ui-onboarding': { welcomeNoticeVersion: '2026-08-13.1' },
    'llm-deepseek': { models, streamIdleTimeoutMs: 3_600_000 },
    'workspace-browser': offline({ headless: 'always', ...settings }),
  }
  writeFileSync(join(home, 'settings.yaml'), JSON.stringify(document, null, 2))
}

/** A real DSH process with the plugin installed and a scripted model. */
class Dsh {
  /** Set once the process has ended: its exit code or signal. */
  exitCode
  #child
  #output = ''
  #mayExit = false
  #chats = new Map()
  #arrivals = new EventEmitter()

  async launch(profile, args, { settings = {}, env, home, cwd, plugin = `link:${root}` }) {
    this.home = home ?? tempDir('home')
    this.cwd = cwd ?? tempDir('cwd')
    this.model = await new Model().start()
    this.model.on('step', (id, step) => {
      const chat = this.chatOf(id)
      chat.receiveStep(step)
      if (chat.requests.length === 1) this.#arrivals.emit('chat', chat)
    })
    const options = { cwd: this.cwd, env: { ...this.#environment(), ...env } }
    if (plugin && !existsSync(join(this.home, 'profiles', profile))) {
      await promisify(execFile)(process.execPath, [dshBin, ...addPlugin(profile, plugin)], options)
    }
    writeSettings(this.home, settings)

    const command = ['--import', EXIT_WITH_PARENT, dshBin, '--profile', profile, ...args]
    this.#child = spawn(process.execPath, command, { ...options, stdio: ['ignore', 'pipe', 'pipe', 'ipc'] })
    this.pid = this.#child.pid
    this.#mayExit = profile === 'headless'
    for (const stream of [this.#child.stdout, this.#child.stderr]) {
      stream.setEncoding('utf8').on('data', (text) => {
        this.#output += text
        this.#arrivals.emit('output')
      })
    }
    this.exited = once(this.#child, 'exit').then(([code, signal]) => {
      this.exitCode = code ?? signal
      if (!this.#mayExit) reportProblem(new Error(`DSH died (${this.exitCode}):\n${this.#output}`))
      return this.exitCode
    })
    onCleanUp(() => this.stop())
  }

  #environment() {
    return {
      ...toolEnv(),
      DSH_HOME: this.home,
      DSH_AGENTS_HOME: join(this.home, 'agents'),
      DSH_TELEMETRY_DISABLED: '1',
      DEEPSEEK_API_KEY: 'scripted',
      DEEPSEEK_BASE_URL: this.model.url,
      DEEPSEEK_SEARCH_BASE_URL: this.model.url,
      NODE_ENV: undefined,
      NODE_PATH: undefined,
    }
  }

  /** Waits for the web server, then follows every conversation as DSH's own page does. */
  async connect() {
    while (!addressIn(this.#output)) await this.#next('output')
    this.url = addressIn(this.#output)
    const socket = new WebSocket(`${this.url.replace('http', 'ws')}/api/events.mux`)
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data)).catch(reportProblem)
    await once(socket, 'open')
  }

  async #receive({ rpcId, payload }) {
    const { type, sessionId } = payload
    if (type === 'session/event') this.chatOf(sessionId).receiveEvent(payload.event)
    if (type !== 'question/requested') return
    const answers = await Promise.all(payload.questions.map((item) => this.chatOf(sessionId).receiveQuestion(item)))
    const result = answers.includes(undefined)
      ? { ok: false, error: { code: 'cancelled', message: 'dismissed', details: {} } }
      : { ok: true, value: { sessionId, answer: { answers } } }
    await postToApi(this.url, 'respond', { type: 'client-response', rpcId, result })
  }

  async #next(event) {
    const died = this.exited.then((code) => Promise.reject(new Error(`DSH ended (${code}):\n${this.#output}`)))
    const [value] = await Promise.race([once(this.#arrivals, event), died])
    return value
  }

  /** Calls DSH's own API. */
  rpc(method, payload = {}) {
    return callApi(this.url, method, payload)
  }

  /** All that DSH has printed. */
  output() {
    return this.#output
  }

  /** The conversation with this id, such as one from before a restart. */
  chatOf(id) {
    if (!this.#chats.has(id)) this.#chats.set(id, new Chat(this, id))
    return this.#chats.get(id)
  }

  /** The next conversation to make its first request, such as a subagent's. */
  nextChat() {
    return this.#next('chat')
  }

  /** A new conversation: in no workspace, unless `workspaceId` is given. `preset` is a permission preset. */
  async chat({ workspaceId, preset, agentPreset, images } = {}) {
    const { sessionId } = await this.rpc('session.create', { workspaceId, agentPreset })
    const model = images ? IMAGE_MODEL : TEXT_MODEL
    await this.rpc('session.selectModel', { sessionId, provider: 'deepseek-official', model })
    const chat = this.chatOf(sessionId)
    if (preset) await chat.command(`/permission ${preset}`)
    return chat
  }

  /** A workspace in a new folder of that name. */
  workspace(name = 'workspace') {
    const path = join(tempDir('ws'), name)
    mkdirSync(path)
    return this.workspaceAt(path)
  }

  /** The workspace in an existing folder. */
  async workspaceAt(path) {
    const { workspaceId } = (await this.rpc('workspace.create', { path })).workspace
    return { id: workspaceId, path, chat: (options) => this.chat({ ...options, workspaceId }) }
  }

  /** Changes the plugin's settings, as the settings card does. */
  async setSettings(patch) {
    await this.rpc('settings.update', { ns: 'workspace-browser', patch: patch.chromeArgs ? offline(patch) : patch })
  }

  /** The address of one of the plugin's routes, for this conversation. */
  routeUrl(chat, path) {
    const url = new URL(`/dsh-workspace-browser${path}`, this.url)
    url.searchParams.set('session', chat.id)
    return url.href
  }

  /** Calls a route as DSH's page would, and gives its JSON. An error carries `status` and `body`. */
  async route(chat, line, body) {
    const [method, path] = line.split(' ')
    const headers = { origin: this.url, 'content-type': 'application/json' }
    const response = await fetch(this.routeUrl(chat, path), { method, headers, body: JSON.stringify(body) })
    const text = await response.text()
    if (response.ok) return text ? JSON.parse(text) : undefined
    throw Object.assign(new Error(`${line}: ${response.status} ${text}`), { status: response.status, body: text })
  }

  /** Shuts DSH down in order, so that the plugin is unloaded. */
  stop() {
    this.#mayExit = true
    if (this.#child.connected) this.#child.disconnect()
    return this.exited
  }

  kill(signal = 'SIGKILL') {
    this.#mayExit = true
    this.#child.kill(signal)
    return this.exited
  }
}

/**
 * Starts `dsh web`. Options: `settings` (the plugin's), `env`, `home` (of an earlier run), `cwd`, and `plugin`
 * (what `dsh plugin add` is given; this checkout by default).
 */
export async function startDsh(options = {}) {
  const dsh = new Dsh()
  await dsh.launch('web', ['--no-open', '--port', '0'], options)
  await dsh.connect()
  return dsh
}

/** Starts `dsh --profile headless <task>`. After `chat.finish()`, `dsh.exited` gives the exit code. */
export async function startHeadless(task, options = {}) {
  const dsh = new Dsh()
  await dsh.launch('headless', [task], options)
  return { dsh, chat: await dsh.nextChat() }
}
