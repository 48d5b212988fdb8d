import { readFile, rm, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { isAlive, LaunchError } from '../../cdp/launch/process.ts'
import { isNew } from '../workspace/folders.ts'

const POLL_MS = 50
/** Longer than any start. An older lock is stale even if its pid now belongs to some other process. */
const STALE_MS = 16_000
/** Between creating the file and writing the pid. */
const UNSIGNED_MS = 1000

const lockFile = (home: string): string => join(home, 'launch.lock')

/** Whether some process is starting this workspace's browser right now. */
export async function isLaunching(home: string): Promise<boolean> {
  try {
    const [text, { mtimeMs }] = await Promise.all([readFile(lockFile(home), 'utf8'), stat(lockFile(home))])
    const age = Math.abs(Date.now() - mtimeMs)
    return /^[1-9]\d*$/.test(text) ? age < STALE_MS && isAlive(Number(text)) : age < UNSIGNED_MS
  } catch {
    return false
  }
}

/** Runs `work` while no other process, and no other call, starts this workspace's browser. */
export async function withLaunchLock<T>(home: string, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  const file = lockFile(home)
  while (!(await isNew(writeFile(file, String(process.pid), { flag: 'wx' })))) {
    if (signal.aborted)
      throw new LaunchError('another DSH process is still starting this browser', '另一个 DSH 进程还在启动这个浏览器')
    if (await isLaunching(home)) await sleep(POLL_MS)
    else await rm(file, { force: true })
  }
  try {
    return await work()
  } finally {
    await rm(file, { force: true })
  }
}
