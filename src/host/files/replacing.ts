import { setTimeout as sleep } from 'node:timers/promises'
import type { Options } from 'write-file-atomic'
import { mayBeHeldOpen, thisSystem } from '../../cdp/launch/platform.ts'

const HELD_MS = 2000
const RETRY_MS = 40

/** The last write to each file. One that is being tried again must not land on top of a later one. */
const lastWrites = new Map<string, Promise<void>>()

/** Replaces a file whole or not at all, and waits a little for a program that holds it open. */
export function replaceFile(file: string, content: string | Buffer, options: Options = {}): Promise<void> {
  const write = (): Promise<void> => writeOnceFree(file, content, options)
  const done = (lastWrites.get(file) ?? Promise.resolve()).then(write, write).finally(() => {
    if (lastWrites.get(file) === done) lastWrites.delete(file)
  })
  lastWrites.set(file, done)
  return done
}

async function writeOnceFree(file: string, content: string | Buffer, options: Options): Promise<void> {
  const { default: writeAtomic } = await import('write-file-atomic')
  const giveUpAt = Date.now() + HELD_MS
  while (true) {
    try {
      return await writeAtomic(file, content, options)
    } catch (error) {
      if (!mayBeHeldOpen(error, thisSystem()) || Date.now() > giveUpAt) throw error
      await sleep(RETRY_MS)
    }
  }
}
