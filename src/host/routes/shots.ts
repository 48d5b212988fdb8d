import { readFile, realpath } from 'node:fs/promises'
import type { ServerResponse } from 'node:http'
import { join, win32 } from 'node:path'
import { BrowserError, ignoreGone } from '../../cdp/errors.ts'
import type { Workspace } from '../workspace/workspace.ts'

/** Sends a screenshot for a tool card. Only a PNG that really lies in `shots/` is served, never a link out of it. */
export async function sendShot(workspace: Workspace, file: string, response: ServerResponse): Promise<void> {
  const path = join(workspace.paths.shots, win32.basename(file))
  const isShot = path.endsWith('.png') && (await realpath(path).catch(ignoreGone)) === path
  if (!isShot) throw new BrowserError('file-error', 'there is no such screenshot', 'Take another.')
  const png = await readFile(path)
  response.writeHead(200, { 'content-type': 'image/png', 'x-content-type-options': 'nosniff' }).end(png)
}
