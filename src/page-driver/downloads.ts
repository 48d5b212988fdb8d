/**
 * Tells the downloads that a model caused from the person's own. Chrome has one download setting for all tabs. Left
 * alone it may ask where to save, and holds files from http sites for confirmation; so it is overridden, but only
 * while an action runs.
 */

import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Protocol } from 'devtools-protocol'
import type { Chrome } from '../cdp/chrome.ts'
import { orGiveUp } from '../cdp/deadline.ts'
import { Emitter } from '../cdp/emitter.ts'
import { ignoreGone } from '../cdp/errors.ts'
import { frameIdsOf } from '../cdp/every-frame.ts'
import type { Tab } from '../cdp/tab.ts'
import type { Frame } from './frame.ts'

/** Bridges the gaps between the actions of one call. */
const LINGER_MS = 500
/** An export that is prepared in the background may arrive this long after the click. */
const LATE_MS = 120_000
const ANSWER_MS = 2000

export interface Download<Owner> {
  guid: string
  /** The page's or the server's suggestion. */
  name: string
  url: string
  bytes: number
  /** 0 if unknown. */
  totalBytes: number
  /** Whose action caused it; `undefined` for the person's own. */
  owner: Promise<Owner | undefined>
  /** Where Chrome put it, or `undefined` if it failed. A staged file waits in our folder under a random name. */
  file: Promise<{ path: string; staged: boolean } | undefined>
}

/** One action's claim on the downloads of its tab and of the popups that the tab opens. */
interface Claim<Owner> {
  owner: Owner
  targetIds: Set<string>
  ended?: { at: number; document: Frame | undefined }
}

export class DownloadWatcher<Owner> extends Emitter<{ started: [Download<Owner>] }> {
  readonly chrome: Chrome
  readonly #staging: string
  readonly #claims = new Map<Tab, Claim<Owner>>()
  readonly #running = new Map<string, (progress: Protocol.Browser.DownloadProgressEvent) => void>()
  readonly #offs: (() => void)[]
  #overriding: Promise<unknown> | undefined
  #linger: NodeJS.Timeout | undefined

  constructor(chrome: Chrome, staging: string) {
    super()
    this.chrome = chrome
    this.#staging = staging
    const { root } = chrome.connection
    this.#offs = [
      root.on('Browser.downloadWillBegin', (event) => this.#begin(event)),
      root.on('Browser.downloadProgress', (event) => this.#running.get(event.guid)?.(event)),
      chrome.on('tab-opened', (tab) => void (tab.opener && this.#claims.get(tab.opener)?.targetIds.add(tab.targetId))),
      chrome.on('closed', () => this.dispose()),
    ]
  }

  /** Claims what the tab downloads, until the returned function is given the document that the action left it on. */
  async claim(tab: Tab, owner: Owner): Promise<(document: Frame | undefined) => void> {
    for (const [other, { ended }] of this.#claims) {
      if (ended && performance.now() - ended.at > LATE_MS) this.#claims.delete(other)
    }
    const claim: Claim<Owner> = { owner, targetIds: this.#claims.get(tab)?.targetIds ?? new Set([tab.targetId]) }
    clearTimeout(this.#linger)
    this.#claims.set(tab, claim)
    this.#overriding ??= this.#behave('allowAndName')
    await this.#overriding
    return (document) => {
      claim.ended = { at: performance.now(), document }
      if ([...this.#claims.values()].some(({ ended }) => !ended)) return
      clearTimeout(this.#linger)
      this.#linger = setTimeout(() => this.#restore(), LINGER_MS).unref()
    }
  }

  cancel({ guid }: Download<Owner>): void {
    this.chrome.send('Browser.cancelDownload', { guid }).catch(ignoreGone)
  }

  dispose(): void {
    clearTimeout(this.#linger)
    this.#restore()
    for (const off of this.#offs) off()
    for (const [guid, report] of this.#running) report({ guid, state: 'canceled', receivedBytes: 0, totalBytes: 0 })
  }

  #restore(): void {
    if (this.#overriding) void this.#behave('default')
    this.#overriding = undefined
  }

  #behave(behavior: 'allowAndName' | 'default'): Promise<unknown> {
    const request = { behavior, downloadPath: this.#staging, eventsEnabled: true }
    return this.chrome.send('Browser.setDownloadBehavior', request).catch(ignoreGone)
  }

  #begin({ guid, frameId, url, suggestedFilename }: Protocol.Browser.DownloadWillBeginEvent): void {
    const { promise: file, resolve } = Promise.withResolvers<Awaited<Download<Owner>['file']>>()
    const owner = orGiveUp(this.#ownerOf(frameId), ANSWER_MS).catch(ignoreGone)
    const download = { guid, name: suggestedFilename, url, bytes: 0, totalBytes: 0, owner, file }
    this.#running.set(guid, ({ state, receivedBytes, totalBytes, filePath }) => {
      Object.assign(download, { bytes: receivedBytes, totalBytes })
      if (state === 'inProgress') return
      this.#running.delete(guid)
      const staged = join(this.#staging, guid)
      const path = existsSync(staged) ? staged : filePath
      resolve(state === 'completed' && path ? { path, staged: path === staged } : undefined)
    })
    this.emit('started', download)
  }

  async #ownerOf(frameId: string): Promise<Owner | undefined> {
    // Taken now: by the time the frame's tab is known, the action may have ended.
    const claims = [...this.#claims.values()].map((claim) => ({ ...claim }))
    const isClaimed = claims.some(({ targetIds }) => targetIds.has(frameId))
    const targetId = isClaimed ? frameId : await this.#tabOfFrame(frameId)
    const holders = claims.filter(({ targetIds }) => targetIds.has(targetId ?? ''))
    const { owner, ended } = holders.find((claim) => !claim.ended) ?? holders.at(-1) ?? {}
    if (!ended) return owner
    const since = performance.now() - ended.at
    const isUntouched = since < LATE_MS && (await ended.document?.call('wasPressedWithin', since)) === false
    return isUntouched ? owner : undefined
  }

  /** A frame from another site is a target of its own, with a frame tree that its tab's does not show. */
  async #tabOfFrame(frameId: string): Promise<string | undefined> {
    if (this.chrome.tabOfTarget(frameId)) return frameId
    const { targetInfos } = await this.chrome.send('Target.getTargets', { filter: [{ type: 'iframe' }] })
    const parent = targetInfos.find(({ targetId }) => targetId === frameId)?.parentFrameId
    if (parent) return this.#tabOfFrame(parent)
    const candidates = [...this.#claims.keys(), ...targetInfos].map(async ({ targetId }) => {
      if (await this.#holds(targetId, frameId)) return targetId
      throw new Error('the frame is elsewhere')
    })
    return this.#tabOfFrame(await Promise.any(candidates))
  }

  async #holds(targetId: string, frameId: string): Promise<boolean> {
    const { sessionId } = await this.chrome.send('Target.attachToTarget', { targetId, flatten: true })
    try {
      const ids = await orGiveUp(frameIdsOf(this.chrome.connection.session(sessionId)), ANSWER_MS)
      return targetId !== frameId && ids?.includes(frameId) === true
    } finally {
      this.chrome.send('Target.detachFromTarget', { sessionId }).catch(ignoreGone)
    }
  }
}
