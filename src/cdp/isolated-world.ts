import type { Protocol } from 'devtools-protocol'
import { BrowserError, ignoreGone } from './errors.ts'
import { inPageScript } from './in-page-script.ts'
import type { CdpSession } from './session.ts'

type RemoteObject = Protocol.Runtime.RemoteObject

/** Shares a document with the page, and none of its scripts' objects. It ends with that document. */
export class IsolatedWorld {
  readonly session: CdpSession
  readonly contextId: number

  /** Within one document, the same name gives the same world. */
  static async open(session: CdpSession, frameId: string, worldName: string): Promise<IsolatedWorld> {
    const { executionContextId } = await session.send('Page.createIsolatedWorld', { frameId, worldName })
    return new IsolatedWorld(session, executionContextId)
  }

  private constructor(session: CdpSession, contextId: number) {
    this.session = session
    this.contextId = contextId
  }

  async evaluate(expression: string, returnByValue = true): Promise<RemoteObject> {
    const { contextId } = this
    return resultOf(await this.session.send('Runtime.evaluate', { expression, contextId, returnByValue }))
  }

  /** Calls a function that `<script>.entry.ts` exports. The script runs once in each world. */
  callScript(script: string, name: string, args: unknown[] = [], returnByValue = true): Promise<RemoteObject> {
    // Under a plain name, an element with that id would be found in its place.
    const api = `(globalThis[Symbol.for('${script}')] ??= (() => {${inPageScript(script)}\nreturn api})())`
    return this.evaluate(`${api}.${name}(...${JSON.stringify(args)})`, returnByValue)
  }

  async callOn(request: Protocol.Runtime.CallFunctionOnRequest): Promise<RemoteObject> {
    return resultOf(await this.session.send('Runtime.callFunctionOn', request))
  }

  /** The id of the frame that an element holds. Releases the element. */
  async frameIdIn({ objectId }: RemoteObject): Promise<string | undefined> {
    const { node } = await this.session.send('DOM.describeNode', { objectId })
    this.release(objectId)
    return node.frameId
  }

  release(objectId: string | undefined): void {
    if (objectId) this.session.send('Runtime.releaseObject', { objectId }).catch(ignoreGone)
  }
}

function resultOf({ result, exceptionDetails }: Protocol.Runtime.EvaluateResponse): RemoteObject {
  if (!exceptionDetails) return result
  throw scriptFailure(exceptionDetails.exception?.description ?? exceptionDetails.text)
}

export function scriptFailure(stack: string): BrowserError {
  const pageText = stack.split('\n').slice(0, 2).join('')
  return new BrowserError('page-changed', 'the page could not be read', 'Take a snapshot.', { pageText })
}
