import { mkdir, rm } from 'node:fs/promises'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import type { Chrome } from '../../cdp/chrome.ts'
import { orGiveUp, unlessAborted } from '../../cdp/deadline.ts'
import { ignoreGone, messageOf } from '../../cdp/errors.ts'
import { downloadFolderOf } from '../../cdp/preferences.ts'
import type { Tab } from '../../cdp/tab.ts'
import type { Action } from '../../page-driver/acting/action.ts'
import { type Download, DownloadWatcher } from '../../page-driver/downloads.ts'
import type { Frame } from '../../page-driver/frame.ts'
import { isReadable } from '../guards/urls.ts'
import type { Caller, Part } from '../pipeline/types.ts'
import { scratchIn } from '../workspace/folders.ts'
import type { Workspace } from '../workspace/workspace.ts'
import { saveIn, sizeText, writeNew } from './saving.ts'

const START_MS = 13_000
const FINISH_MS = 8000

/** The cursor with which `get_text` reads the PDF that a conversation downloaded last. */
export const DOWNLOAD_CURSOR = 'download'

interface Owner {
  sessionId: string
  /** Nobody has agreed to a file being written. */
  unapproved: boolean
}

interface Unreported {
  download: Download<Owner>
  sessionId?: string
  outcome?: Part[]
  done: Promise<void>
  /** A result has said already that it is under way. */
  announced?: true
}

/** Puts a model's downloads in the workspace and reports them, and leaves the person's where Chrome keeps them. */
export class Downloads {
  readonly #workspace: Workspace
  readonly #unreported = new Set<Unreported>()
  readonly #lastPdfs = new Map<string, string>()
  #watcher: DownloadWatcher<Owner> | undefined

  constructor(workspace: Workspace) {
    this.#workspace = workspace
  }

  /** Call before an action's first input, and call what it returns when the action has ended. */
  claim({ sessionId, readOnly }: Caller, tab: Tab, navigates: boolean): Promise<(document: Frame | undefined) => void> {
    // Under the read-only preset the person is asked before a click, but not before a navigation.
    const unapproved = readOnly && navigates && this.#workspace.settings.get().confirm !== 'never'
    if (this.#watcher?.chrome !== tab.chrome) {
      this.#watcher = new DownloadWatcher(tab.chrome, scratchIn(this.#workspace.paths.home, 'downloading'))
      this.#watcher.on('started', (download) => this.#follow(download, tab.chrome))
    }
    return this.#watcher.claim(tab, { sessionId, unapproved })
  }

  /** Waits for the server to answer the download links that an action pressed. */
  async awaitStart(action: Action, frame: Frame | undefined): Promise<void> {
    const frames = new Set([action.driver.knownTop, frame])
    const counts = [...frames].map((each) =>
      each?.call('downloadsAskedWithin', performance.now() - action.beganAt).catch(ignoreGone),
    )
    const asked = (await Promise.all(counts)).reduce<number>((sum, count) => sum + (count ?? 0), 0)
    const haveBegun = (): boolean => [...this.#unreported].filter(({ announced }) => !announced).length >= asked
    if (haveBegun() || action.navigated) return
    const begun = Promise.withResolvers<void>()
    const off = this.#watcher?.on('started', () => void (haveBegun() && begun.resolve()))
    await unlessAborted(orGiveUp(begun.promise, START_MS), action.signal).finally(off)
  }

  /** What became of the conversation's downloads. New ones get time to finish; older ones too, if `patient`. */
  async report({ sessionId, signal }: Caller, patient: boolean): Promise<Part[]> {
    if (this.#unreported.size === 0) return []
    await Promise.all([...this.#unreported].map(({ download }) => download.owner))
    const own = [...this.#unreported].filter((entry) => entry.sessionId === sessionId)
    const awaited = own.filter(({ announced }) => patient || !announced)
    await unlessAborted(orGiveUp(Promise.all(awaited.map(({ done }) => done)), FINISH_MS), signal)
    return own.flatMap((entry) => {
      entry.announced = true
      if (!entry.outcome) return awaited.includes(entry) ? progressOf(entry.download) : []
      this.#unreported.delete(entry)
      return entry.outcome
    })
  }

  lastPdfOf(sessionId: string): string | undefined {
    return this.#lastPdfs.get(sessionId)
  }

  dispose(): void {
    this.#watcher?.dispose()
  }

  #follow(download: Download<Owner>, chrome: Chrome): void {
    const settle = async (owner: Owner | undefined): Promise<void> => {
      if (!owner) {
        this.#unreported.delete(entry)
        return leaveToPerson(download, chrome)
      }
      entry.sessionId = owner.sessionId
      entry.outcome = await this.#keep(download, owner).catch((error) => [
        `A download could not be saved: ${messageOf(error)}`,
      ])
    }
    const warn = (error: unknown): void => this.#workspace.log.warn(`a download was not put away: ${messageOf(error)}`)
    const entry: Unreported = { download, done: download.owner.then(settle).catch(warn) }
    this.#unreported.add(entry)
  }

  async #keep(download: Download<Owner>, { sessionId, unapproved }: Owner): Promise<Part[]> {
    const refusal = unapproved
      ? 'needs-approval: a download was stopped, since DSH is read-only. Click a link to it, so that the person is asked.'
      : !isReadable(this.#workspace, download.url) && 'url-blocked: the URL rules stopped a download.'
    if (refusal) this.#watcher?.cancel(download)
    const file = await download.file
    try {
      if (refusal) return [refusal]
      if (!file) return ['A download failed or was cancelled:', { page: download.name }]
      const path = await saveIn(this.#workspace, 'downloads', download.name, { download: file.path })
      const isPdf = /\.pdf$/i.test(path)
      if (isPdf) this.#lastPdfs.set(sessionId, resolve(this.#workspace.root, path))
      const hint = isPdf ? `get_text with cursor "${DOWNLOAD_CURSOR}" reads it.` : ''
      return [`Downloaded ${sizeText(download.bytes)}:`, { page: path }, hint]
    } finally {
      if (file?.staged) await unstage(file.path)
    }
  }
}

/** One that the person started while an action ran was staged with ours, and goes on to their own folder. */
async function leaveToPerson(download: Download<Owner>, chrome: Chrome): Promise<void> {
  const file = await download.file
  if (!file?.staged) return
  const folder = (await downloadFolderOf(chrome).catch(ignoreGone)) ?? join(homedir(), 'Downloads')
  await mkdir(folder, { recursive: true })
  await writeNew(folder, download.name, { download: file.path })
  await unstage(file.path)
}

/** A virus scanner may still hold the file. The next launch deletes it then. */
async function unstage(path: string): Promise<void> {
  await rm(path).catch(ignoreGone)
}

function progressOf({ name, bytes, totalBytes }: Download<Owner>): Part[] {
  if (totalBytes > 0 && bytes >= totalBytes) {
    return ['Chrome holds this download until the person confirms it in its window:', { page: name }]
  }
  const amount = sizeText(bytes) + (totalBytes > 0 ? ` of ${sizeText(totalBytes)}` : '')
  return [`Still downloading (${amount}); wait reports it when it is done:`, { page: name }]
}
