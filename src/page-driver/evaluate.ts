/** Runs a model's script in the page's own world. */
import type { Protocol } from 'devtools-protocol'
import { BrowserError, ignoreGone } from '../cdp/errors.ts'
import type { CdpSession } from '../cdp/session.ts'

const RUN_MS = 8000
const OBJECT_GROUP = 'evaluate'
/** Models write an expression, a promise or a function, and expect the value of each. */
const TO_JSON = `async function () {
  const value = await (typeof this === 'function' ? this() : this)
  const path = []
  return JSON.stringify(value, function (key, item) {
    if (typeof item === 'bigint' || item instanceof Error) return String(item)
    if (item instanceof Node) return item.cloneNode(false).outerHTML ?? item.nodeValue ?? item.nodeName
    if (typeof item !== 'object' || item === null) return item
    path.length = path.findLastIndex(({ shown }) => shown === this) + 1
    if (path.some((step) => step.item === item)) return '(circular)'
    const shown = !Array.isArray(item) && Symbol.iterator in item ? Array.from(item) : item
    path.push({ item, shown })
    return shown
  })
}`

/** A block keeps the script's declarations out of the page's globals. */
function enclosed(script: string): string {
  const isLiteral = /^\s*(\{\s*(["']?[\w$]+["']?\s*[:,}]|\.\.\.)|(async\s+)?function\s*\()/.test(script)
  return isLiteral ? `(${script.replace(/;\s*$/, '')}\n)` : `{${script}\n}`
}

function outcomeOf({ result, exceptionDetails }: Protocol.Runtime.EvaluateResponse): Protocol.Runtime.RemoteObject {
  if (!exceptionDetails) return result
  const { exception, text } = exceptionDetails
  const pageText = String(exception?.description ?? exception?.value ?? text).split('\n    at ')[0]
  throw new BrowserError('script-error', 'the script threw', 'What ran before that was not undone.', { pageText })
}

/** Its value as JSON, or as it is if it is text. */
export async function evaluateScript(session: CdpSession, script: string): Promise<string> {
  const common = { objectGroup: OBJECT_GROUP, awaitPromise: true }
  try {
    const request = { ...common, expression: enclosed(script), replMode: true, timeout: RUN_MS }
    const { objectId, value, type, description } = outcomeOf(await session.send('Runtime.evaluate', request))
    if (!objectId || type === 'symbol') return type === 'undefined' ? type : (description ?? String(value))
    const json = await session.send('Runtime.callFunctionOn', { ...common, objectId, functionDeclaration: TO_JSON })
    return outcomeOf(json).value ?? 'undefined'
  } finally {
    session.send('Runtime.releaseObjectGroup', { objectGroup: OBJECT_GROUP }).catch(ignoreGone)
  }
}
