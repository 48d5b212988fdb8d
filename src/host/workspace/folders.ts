import { appendFile, lstat, mkdir, readFile, realpath, writeFile } from 'node:fs/promises'
import { isAbsolute, join, relative, sep } from 'node:path'
import { BrowserError, ignoreGone, messageOf } from '../../cdp/errors.ts'
import { hideFolder, thisSystem } from '../../cdp/launch/platform.ts'

export const LOCAL_FOLDER = '.workspace-browser'

export type Folder = 'home' | 'local' | 'skills' | 'shots' | 'downloads' | 'exports'

/** For files on their way to or from one run of the browser. The next launch deletes what a crash left there. */
export function scratchIn(home: string, ...names: string[]): string {
  return join(home, 'scratch', ...names)
}

/** Whether `path` is `folder` or lies beneath it. Links are not followed. */
export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path)
  return way.split(sep)[0] !== '..' && !isAbsolute(way)
}

export async function ensureFolder(root: string, paths: Record<Folder, string>, which: Folder): Promise<string> {
  try {
    if (which === 'home') {
      await mkdir(paths.home, { recursive: true, mode: 0o700 })
      return paths.home
    }
    // A person's workspace that has been deleted is not brought back. The root under `home` is our own.
    if (isWithin(paths.home, root)) await mkdir(root, { recursive: true, mode: 0o700 })
    await makeInside(root, paths.local)
    if (await ignoreAllIn(paths.local)) {
      await Promise.all([addToGitignore(root), hideFolder(paths.local, thisSystem())])
    }
    await makeInside(root, paths[which])
    return paths[which]
  } catch (cause) {
    if (cause instanceof BrowserError) throw cause
    const next = 'Check that the workspace still exists and can be written to.'
    throw new BrowserError('file-error', `${paths[which]} could not be created (${messageOf(cause)})`, next, { cause })
  }
}

/** Keeps a folder out of git. False if it has a `.gitignore` already. */
export function ignoreAllIn(folder: string): Promise<boolean> {
  return isNew(writeFile(join(folder, '.gitignore'), '*\n', { flag: 'wx' }))
}

/** Whether an exclusive creation succeeded, rather than finding something there. */
export async function isNew(creation: Promise<unknown>): Promise<boolean> {
  try {
    await creation
    return true
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false
    throw error
  }
}

/** A cloned workspace can bring a link in the folder's place. */
async function makeInside(root: string, folder: string): Promise<void> {
  if (await isNew(mkdir(folder))) return
  const real = await realpath(folder)
  if (!isWithin(await realpath(root), real)) {
    throw new BrowserError('file-error', `${folder} is a link that leads out of the workspace`, 'Remove the link.')
  }
  if (!(await lstat(real)).isDirectory()) {
    throw new BrowserError('file-error', `${folder} is a file, not a folder`, 'Rename or remove it.')
  }
}

async function addToGitignore(root: string): Promise<void> {
  const file = join(root, '.gitignore')
  if (!(await lstat(file).catch(ignoreGone))?.isFile()) return
  const text = await readFile(file, 'utf8')
  // Git cannot read the UTF-16 that PowerShell writes, and an added line would garble it for editors too.
  if (text.includes('\0') || /^\ufeff?\/?\.workspace-browser\/?\s*$/m.test(text)) return
  const newline = text.includes('\r\n') ? '\r\n' : '\n'
  const gap = text === '' || text.endsWith('\n') ? '' : newline
  // If the file is read-only, the folder's own .gitignore still does the job.
  await appendFile(file, `${gap}${LOCAL_FOLDER}/${newline}`).catch(ignoreGone)
}
