// The only scripted part of the tests: a server that speaks DeepSeek's chat API and says what the test tells it to.
import { EventEmitter } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { reportProblem } from './cleanup.js'
import { listen } from './site.js'

function finish(res, delta, reason) {
  const chunk = {
    choices: [{ index: 0, delta: { role: 'assistant', ...delta }, finish_reason: reason }],
    usage: { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 },
  }
  res.writeHead(200, { 'content-type': 'text/event-stream' })
  res.end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`)
}

/** Emits 'step' (sessionId, { request, say, callTool }) for each request of a conversation, and waits to be told. */
export class Model extends EventEmitter {
  /** Answers requests that are neither a conversation's step nor its title, such as a plugin's own. */
  onSideRequest = () => {
    throw new Error('The model got a side request. Set dsh.model.onSideRequest = (request) => text.')
  }

  async start() {
    const port = await listen(createServer((req, res) => this.#answer(req, res).catch(reportProblem)))
    this.url = `http://127.0.0.1:${port}`
    return this
  }

  async #answer(req, res) {
    const request = await json(req).catch(() => undefined)
    if (!request) return // DSH ended the turn while it was sending.
    const say = (content) => finish(res, { content }, 'stop')
    if (!request.tools?.length) {
      const wantsTitle = String(request.messages[0].content).startsWith('Create a concise title')
      return say(wantsTitle ? 'A test' : await this.onSideRequest(request))
    }
    const callTool = (id, name, args) => {
      const call = { index: 0, id, type: 'function', function: { name, arguments: JSON.stringify(args) } }
      finish(res, { tool_calls: [call] }, 'tool_calls')
    }
    this.emit('step', req.headers['x-deepseek-harness-session-id'], { request, say, callTool })
  }
}
