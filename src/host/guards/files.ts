import { lstatSync } from 'node:fs'
import { realpath, stat } from 'node:fs/promises'
import { dirname, extname, join, resolve } from 'node:path'
import { BrowserError } from '../../cdp/errors.ts'
import { isWithin } from '../workspace/folders.ts'
import type { Workspace } from '../workspace/workspace.ts'
import { dataRoot } from '../workspace/workspaces.ts'

/** Leaves room for " (99)" and a temporary suffix within the 255 bytes that file systems allow. */
const MOST_NAME_BYTES = 180
const LONGEST_EXTENSION = 12
export const WINDOWS_DEVICE = /^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d¹²³]) *(\.|$)/i

/** The real paths of files to upload. Each must be a regular file that, with links followed, is in the workspace. */
export function resolveUploads(workspace: Workspace, paths: readonly string[]): Promise<string[]> {
  return Promise.all(paths.map((path) => resolveUpload(workspace, path)))
}

async function resolveUpload(workspace: Workspace, path: string): Promise<string> {
  const refuse = (why: string, next: string, cause?: unknown): BrowserError =>
    new BrowserError('file-error', `${JSON.stringify(path)} ${why}`, next, { cause })
  const outside = (): BrowserError => refuse('is outside the workspace', 'Only files in the workspace can be uploaded.')
  const named = resolve(workspace.root, path)
  // Even looking at a network path would send the person's Windows credentials to that server.
  if (/^[\\/]{2}/.test(named) && !isWithin(workspace.root, named)) throw outside()
  const real = await realpath(named).catch((cause) => {
    if (!isWithin(workspace.root, named)) throw outside()
    throw refuse('does not exist or cannot be read', 'Give a path relative to the workspace.', cause)
  })
  if (!isWithin(workspace.root, real)) throw outside()
  if (await holdsLogins(workspace, real)) {
    throw refuse("belongs to DSH's own data or to a browser profile", 'Such files cannot be uploaded.')
  }
  if (!(await stat(real)).isFile()) throw refuse('is not a file', 'Name each file to upload.')
  return real
}

/** A workspace can be the home folder, and a relative `userDataDir` puts the profile in it. */
async function holdsLogins({ root, browser }: Workspace, file: string): Promise<boolean> {
  const folders = [dirname(dataRoot()), browser.profileDir]
  const real = await Promise.all(folders.map((folder) => realpath(folder).catch(() => folder)))
  return real.some((folder) => isWithin(folder, file) && !isWithin(folder, root))
}

/** Turns a name from a page or a model into one visible file name that is valid on Linux, macOS and Windows. */
export function safeFileName(name: string): string {
  const clean = (name.split(/[\\/]/).findLast((part) => part.trim() !== '') ?? '')
    .toWellFormed()
    .replace(/\p{Cf}/gu, '')
    .replace(/[<>:"|?*\p{Cc}\p{Zl}\p{Zp}]/gu, '_')
    .replace(/^[\s.]+/, '')
  const short = shortened(withoutTrailingDots(clean)) || 'file'
  return WINDOWS_DEVICE.test(short) ? shortened(`_${short}`) : short
}

function shortened(name: string): string {
  if (Buffer.byteLength(name) <= MOST_NAME_BYTES) return name
  const extension = extname(name).length <= LONGEST_EXTENSION ? extname(name) : ''
  const room = new Uint8Array(MOST_NAME_BYTES - Buffer.byteLength(extension))
  const { read } = new TextEncoder().encodeInto(name, room)
  return withoutTrailingDots(name.slice(0, read)) + extension
}

/** Windows drops them, and would then open another file. */
function withoutTrailingDots(name: string): string {
  return name.replace(/(?<![\s.])[\s.]+$/, '')
}

/** A path in `folder` at which nothing exists, not even a dangling link: `a.csv`, then `a (2).csv`. */
export function uniquePath(folder: string, name: string): string {
  const safe = safeFileName(name)
  const extension = /\.tar\.\w+$/.exec(safe)?.[0] ?? extname(safe)
  const stem = safe.slice(0, safe.length - extension.length)
  for (let copy = 1; ; copy++) {
    const path = join(folder, copy === 1 ? safe : `${stem} (${copy})${extension}`)
    if (!lstatSync(path, { throwIfNoEntry: false })) return path
  }
}
