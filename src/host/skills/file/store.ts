import { createHash } from 'node:crypto'
import type { Stats } from 'node:fs'
import { lstat, readdir, readFile, realpath, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { BrowserError, messageOf } from '../../../cdp/errors.ts'
import { skillNameKey } from '../../../protocol/skills.ts'
import { replaceFile } from '../../files/replacing.ts'
import { isWithin } from '../../workspace/folders.ts'
import type { Workspace } from '../../workspace/workspace.ts'
import { Flaw } from './flaw.ts'
import { formatSkill, MAX_FILE_BYTES, parseSkill, type Skill } from './format.ts'

export const SKILL_FILE = /^[^.].*\.md$/is
const MOST_NAMES_SUGGESTED = 30
/** Keeps a large folder from using up the process's file handles. */
const FILES_AT_ONCE = 32

interface FileFacts {
  name: string
  path: string
  /** A hash of the content; empty if it was not read. */
  version: string
}

export type UsableSkill = FileFacts & { skill: Skill; problem?: undefined }
export type SkillFile = UsableSkill | (FileFacts & { skill?: undefined; problem: Flaw })

interface Listed {
  /** Changes when the file is written or replaced. */
  stamp: string
  file: SkillFile
}

function nameOf(file: string): string {
  return file.slice(0, -'.md'.length)
}

function fileError(seen: string, cause: unknown): BrowserError {
  const reason = (cause as NodeJS.ErrnoException).code ?? messageOf(cause)
  return new BrowserError('file-error', `${seen} (${reason})`, 'Check the folder and the disk.', { cause })
}

export function unreadable(name: string, { message, chinese }: Flaw): BrowserError {
  return new BrowserError('skill-invalid', `${name}.md cannot be read: ${message}`, 'Correct the file.', {
    chinese: `无法读取 ${name}.md：${chinese}`,
  })
}

async function load(name: string, path: string, stats: Stats): Promise<SkillFile> {
  let version = ''
  try {
    // A link that came with a cloned workspace could show the model any file on the machine.
    if (!stats.isFile()) throw new Flaw('it is a link or a folder, not a file', '这是链接或文件夹，不是文件')
    if (stats.size > MAX_FILE_BYTES)
      throw new Flaw(`the file is larger than ${MAX_FILE_BYTES / 1024} KB`, `文件超过了 ${MAX_FILE_BYTES / 1024} KB`)
    const bytes = await readFile(path)
    version = createHash('sha256').update(bytes).digest('hex')
    return { name, path, version, skill: await parseSkill(name, bytes) }
  } catch (error) {
    return { name, path, version, problem: Flaw.of(error) }
  }
}

/** A workspace's skill files. The folder is the only record: a name is looked up in it, never joined to it. */
export class SkillStore {
  readonly #workspace: Workspace
  #listed = new Map<string, Listed>()
  #listing: Promise<SkillFile[]> = Promise.resolve([])

  constructor(workspace: Workspace) {
    this.#workspace = workspace
  }

  /** Calls take turns, so that each parses only the files that changed since the one before. */
  list(): Promise<SkillFile[]> {
    const list = (): Promise<SkillFile[]> => this.#list()
    this.#listing = this.#listing.then(list, list)
    return this.#listing
  }

  async #list(): Promise<SkillFile[]> {
    const byName = new Intl.Collator('zh', { numeric: true })
    const files = (await this.#fileNames()).sort((a, b) => byName.compare(nameOf(a), nameOf(b)))
    const listed = new Map<string, Listed>()
    for (let start = 0; start < files.length; start += FILES_AT_ONCE) {
      const batch = files.slice(start, start + FILES_AT_ONCE)
      const entries = await Promise.all(batch.map((file) => this.#read(file, this.#listed.get(file))))
      for (const [index, entry] of entries.entries()) if (entry) listed.set(batch[index] as string, entry)
    }
    this.#listed = listed
    return [...listed.values()].map((entry) => entry.file)
  }

  async find(name: string): Promise<SkillFile | undefined> {
    const alike = (await this.#fileNames()).filter((file) => skillNameKey(nameOf(file)) === skillNameKey(name))
    const file = alike.find((each) => nameOf(each) === name) ?? alike[0]
    return file === undefined ? undefined : (await this.#read(file))?.file
  }

  async require(name: string): Promise<SkillFile> {
    const file = await this.find(name)
    if (file) return file
    const names = (await this.#fileNames()).map((each) => JSON.stringify(nameOf(each)))
    const shown = names.slice(0, MOST_NAMES_SUGGESTED).join(', ')
    const more = names.length > MOST_NAMES_SUGGESTED ? ` and ${names.length - MOST_NAMES_SUGGESTED} more` : ''
    throw new BrowserError(
      'skill-not-found',
      `this workspace has no skill ${JSON.stringify(name.slice(0, 100))}`,
      names.length > 0 ? `It has ${shown}${more}.` : 'It has no skills yet.',
      {
        chinese: `这个工作区没有技能“${name.slice(0, 100)}”。${names.length > 0 ? `现有 ${names.length} 个：${shown}${more && '…'}` : ''}`,
      },
    )
  }

  async requireUsable(name: string): Promise<UsableSkill> {
    const file = await this.require(name)
    if (file.skill) return file
    throw unreadable(file.name, file.problem)
  }

  /** Refuses a skill that would not read back, so that no good file is replaced by a broken one. */
  async prepare(skill: Skill): Promise<Buffer> {
    const bytes = Buffer.from(await formatSkill(skill))
    if (bytes.length > MAX_FILE_BYTES) {
      throw new BrowserError('too-large', `the skill is larger than ${MAX_FILE_BYTES / 1024} KB`, 'Split the task.')
    }
    await parseSkill(skill.name, bytes).catch((error) => {
      throw new BrowserError('skill-invalid', messageOf(error), 'Nothing was saved.', {
        chinese: `没有保存：${Flaw.of(error).chinese}`,
      })
    })
    return bytes
  }

  /** Replaces the file whole or not at all, and gives its path. */
  async write(name: string, bytes: Buffer): Promise<string> {
    const folder = await this.#workspace.ensureFolder('skills')
    const path = (await this.find(name))?.path ?? join(folder, `${name}.md`)
    try {
      // The library writes through a link, to wherever it leads.
      if ((await lstat(path).catch(() => undefined))?.isSymbolicLink()) await rm(path)
      await replaceFile(path, bytes)
    } catch (error) {
      throw fileError(`${name}.md could not be written, and is as it was`, error)
    }
    return path
  }

  /** Gives the name as the file spelt it. */
  async delete(name: string): Promise<string> {
    const file = await this.require(name)
    await rm(file.path).catch((error) => {
      throw fileError(`${file.name}.md could not be deleted`, error)
    })
    return file.name
  }

  async #fileNames(): Promise<string[]> {
    const { root, paths } = this.#workspace
    try {
      const folder = await realpath(paths.skills)
      if (!isWithin(await realpath(root), folder)) throw new Error('it is a link that leaves the workspace')
      return (await readdir(folder)).filter((file) => SKILL_FILE.test(file))
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return []
      throw fileError('the skills folder cannot be read', error)
    }
  }

  /** `undefined` if the file has just been deleted. */
  async #read(file: string, known?: Listed): Promise<Listed | undefined> {
    const path = join(this.#workspace.paths.skills, file)
    const stats = await lstat(path).catch(() => undefined)
    if (!stats) return undefined
    const stamp = [stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join()
    return known?.stamp === stamp ? known : { stamp, file: await load(nameOf(file), path, stats) }
  }
}
