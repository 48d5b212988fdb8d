/** Tells a frame's agent what only Chrome knows: which elements have listeners, and where closed shadow roots are. */
import type { Protocol } from 'devtools-protocol'
import { withDeadline } from '../../cdp/deadline.ts'
import { ignoreGone } from '../../cdp/errors.ts'
import { ANSWER_MS, type Frame, unresponsive } from '../frame.ts'
import type { WalkRequest, WalkResult } from '../in-page/messages.ts'

const KINDS: Record<string, 'press' | 'wheel'> = {
  click: 'press',
  mousedown: 'press',
  pointerdown: 'press',
  wheel: 'wheel',
  mousewheel: 'wheel',
}
const BATCH = 1000
const MAX_NESTED_ROOTS = 6

interface Known {
  document: Promise<string | undefined>
  /** Absent until Chrome has been asked. */
  listeners?: Set<string>
}

const known = new WeakMap<Frame, Known>()

/** Walks a frame with everything discovered. On a page that holds no news, that is a single round trip. */
export async function walkFrame(frame: Frame, request: WalkRequest): Promise<WalkResult | undefined> {
  // A new document, or one that has just been acted on, most likely has new listeners.
  const first = !isDiscovered(frame) || request.touched === true
  if (first) await discoverListeners(frame)
  // A cursor continues a page whose listeners were discovered for its first part.
  const rediscover = !first && request.from === undefined && !request.listenersKnown
  let [result, news] = await Promise.all([frame.call('walk', request), rediscover && discoverListeners(frame)])
  for (let depth = 0; depth < MAX_NESTED_ROOTS; depth++) {
    if (result?.unprobed && (await discoverClosedRoots(frame))) news = true
    if (!news) break
    news = false
    result = await frame.call('walk', request)
  }
  return result
}

export function isDiscovered(frame: Frame): boolean {
  return known.get(frame)?.listeners !== undefined
}

/** Costs three round trips, which a page that is still loading has time for. */
export function prepareDiscovery(frame: Frame): Known {
  const state = known.get(frame) ?? { document: documentInPageWorld(frame).catch(ignoreGone) }
  known.set(frame, state)
  return state
}

/** Returns whether the agent learned anything that could change what it sees. */
export function discoverListeners(frame: Frame): Promise<boolean> {
  // A document that has gone fails the walk itself, with a better error.
  return withDeadline(
    reportListeners(frame).catch(() => false),
    ANSWER_MS,
    unresponsive,
  )
}

async function reportListeners(frame: Frame): Promise<boolean> {
  const { session } = frame
  const state = prepareDiscovery(frame)
  const objectId = (await state.document) as string
  const { listeners } = await session.send('DOMDebugger.getEventListeners', { objectId, depth: -1, pierce: true })
  const before = state.listeners
  const now = new Set<string>()
  state.listeners = now
  const fresh = listeners.flatMap(({ type, backendNodeId }) => {
    const kind = KINDS[type]
    const key = `${kind}${backendNodeId}`
    if (!kind || backendNodeId === undefined || now.has(key)) return []
    now.add(key)
    return before?.has(key) ? [] : { kind, backendNodeId }
  })
  let news = false
  for (let start = 0; start < fresh.length; start += BATCH) {
    const batch = fresh.slice(start, start + BATCH)
    const nodes = await handlesOf(
      frame,
      batch.map(({ backendNodeId }) => backendNodeId),
    )
    const reply = await frame.callWithHandles('addListeners', [{ value: batch.map(({ kind }) => kind) }, ...nodes])
    news ||= reply.value === true
  }
  if (fresh.length > 0) releaseHandles(frame)
  return news
}

/** Asked about a handle from an isolated world, Chrome corrupts that world and soon crashes the page. */
async function documentInPageWorld({ session, world }: Frame): Promise<string | undefined> {
  const { objectId } = await world.evaluate('document', false)
  const { node } = await session.send('DOM.describeNode', { objectId })
  return (await session.send('DOM.resolveNode', { backendNodeId: node.backendNodeId })).object.objectId
}

interface SerialisedHost {
  value?: { shadowRoot?: { value?: { backendNodeId: number; mode: string } } | null }
}

export async function discoverClosedRoots(frame: Frame): Promise<boolean> {
  const { deepSerializedValue } = await frame.callWithHandles('takeUnprobedHosts', [], {
    objectGroup: groupOf(frame),
    serializationOptions: {
      serialization: 'deep',
      additionalParameters: { includeShadowTree: 'all', maxNodeDepth: 0 },
    },
  })
  const hosts: SerialisedHost[] = deepSerializedValue?.value ?? []
  const roots = hosts.flatMap(({ value }) => value?.shadowRoot?.value?.backendNodeId ?? [])
  if (roots.length > 0) await frame.callWithHandles('addClosedRoots', await handlesOf(frame, roots))
  releaseHandles(frame)
  return roots.length > 0
}

/** Frames share a session, and each releases only its own handles. */
function groupOf({ world }: Frame): string {
  return `discovery-${world.contextId}`
}

function handlesOf(frame: Frame, nodes: number[]): Promise<Protocol.Runtime.CallArgument[]> {
  const { session, contextId } = frame.world
  const resolve = async (backendNodeId: number): Promise<Protocol.Runtime.CallArgument> => {
    const request = { backendNodeId, executionContextId: contextId, objectGroup: groupOf(frame) }
    // A node may have gone, or belong to a frame of another origin.
    const resolved = await session.send('DOM.resolveNode', request).catch(ignoreGone)
    return resolved?.object.objectId ? { objectId: resolved.object.objectId } : { value: null }
  }
  return Promise.all(nodes.map(resolve))
}

function releaseHandles(frame: Frame): void {
  frame.session.send('Runtime.releaseObjectGroup', { objectGroup: groupOf(frame) }).catch(ignoreGone)
}
