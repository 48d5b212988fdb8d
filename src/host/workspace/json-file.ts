import { readFile } from 'node:fs/promises'
import * as v from 'valibot'
import { replaceFile } from '../files/replacing.ts'

/** `undefined` for a file that is missing, corrupt or of another shape. */
export async function readJson<T>(file: string, schema: v.GenericSchema<unknown, T>): Promise<T | undefined> {
  try {
    return v.parse(schema, JSON.parse(await readFile(file, 'utf8')))
  } catch {
    return undefined
  }
}

/** Readable by the person alone, and never seen half written. */
export async function writeJson(file: string, value: unknown): Promise<void> {
  await replaceFile(file, `${JSON.stringify(value, null, 2)}\n`, { mode: 0o600, fsync: false })
}
