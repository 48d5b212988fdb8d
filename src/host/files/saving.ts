import { constants } from 'node:fs'
import { copyFile, writeFile } from 'node:fs/promises'
import { relative, sep } from 'node:path'
import { BrowserError } from '../../cdp/errors.ts'
import { markAsDownloaded, thisSystem } from '../../cdp/launch/platform.ts'
import { uniquePath } from '../guards/files.ts'
import { Secrets } from '../guards/secrets.ts'
import type { Workspace } from '../workspace/workspace.ts'
import { UNGROUPED } from '../workspace/workspaces.ts'

/** `download` is the path of a downloaded file, which is copied. */
export type Content = string | Uint8Array | { download: string }

/** Writes under a safe name that is free, never over another file, and gives the path. */
export async function writeNew(folder: string, name: string, content: Content): Promise<string> {
  const path = uniquePath(folder, name)
  try {
    if (typeof content === 'object' && 'download' in content) {
      await copyFile(content.download, path, constants.COPYFILE_EXCL)
      await markAsDownloaded(path, thisSystem())
    } else await writeFile(path, content, { flag: 'wx' })
    return path
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException
    if (code === 'EEXIST') return writeNew(folder, name, content)
    throw new BrowserError('file-error', `the file could not be written (${code})`, 'Tell the person.', { cause })
  }
}

/** A page chose the name, so the path that this gives is page text. */
export async function saveIn(
  workspace: Workspace,
  folder: 'shots' | 'downloads' | 'exports',
  name: string,
  content: Content,
): Promise<string> {
  // Masked first, or the path that the model is told would not be the file's.
  const path = await writeNew(await workspace.ensureFolder(folder), workspace.part(Secrets).mask(name), content)
  return shownPath(workspace, path)
}

/** A file's path as the model's file tools take it. */
export function shownPath(workspace: Workspace, path: string): string {
  // A session with no workspace keeps its files under DSH's home, far from where it runs.
  return workspace.key === UNGROUPED ? path : relative(workspace.root, path).replaceAll(sep, '/')
}

export function sizeText(bytes: number): string {
  if (bytes < 1000) return `${bytes} bytes`
  return bytes < 1e6 ? `${(bytes / 1000).toFixed(1)} KB` : `${(bytes / 1e6).toFixed(1)} MB`
}
