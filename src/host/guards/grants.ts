import { join } from 'node:path'
import * as v from 'valibot'
import { BrowserError, messageOf } from '../../cdp/errors.ts'
import { readJson, writeJson } from '../workspace/json-file.ts'
import type { Workspace } from '../workspace/workspace.ts'

const MOST_SITE_WAIVERS = 500

const SiteWaiver = v.object({ sessionId: v.string(), site: v.string(), risky: v.boolean(), readOnly: v.boolean() })
const GrantsFile = v.object({
  version: v.literal(1),
  sites: v.array(SiteWaiver),
  skills: v.array(v.object({ name: v.string(), hash: v.string() })),
})

/** "This site, for this conversation", with the circumstances in which the person said so. */
export type SiteWaiver = v.InferOutput<typeof SiteWaiver>
type GrantsFile = v.InferOutput<typeof GrantsFile>

/** The questions that the person has waived. They are kept under DSH's home, so no workspace file can grant one. */
export class Grants {
  readonly #workspace: Workspace
  readonly #path: string
  #writing: Promise<unknown> = Promise.resolve()

  constructor(workspace: Workspace) {
    this.#workspace = workspace
    this.#path = join(workspace.paths.home, 'grants.json')
  }

  /** Waiving an ordinary click does not waive a payment, and no earlier waiver outlasts a switch to read-only. */
  async isSiteWaived(wanted: SiteWaiver): Promise<boolean> {
    return (await this.#read()).sites.some(
      ({ sessionId, site, risky, readOnly }) =>
        sessionId === wanted.sessionId &&
        site === wanted.site &&
        (risky || !wanted.risky) &&
        (readOnly || !wanted.readOnly),
    )
  }

  waiveSite(waiver: SiteWaiver): Promise<void> {
    return this.#change((grants) => ({ ...grants, sites: [...grants.sites, waiver].slice(-MOST_SITE_WAIVERS) }))
  }

  /** Each with the hash of its file's content, so that an edited skill is asked about again. */
  async waivedSkills(): Promise<Map<string, string>> {
    return new Map((await this.#read()).skills.map(({ name, hash }) => [name, hash]))
  }

  waiveSkill(name: string, hash: string): Promise<void> {
    return this.#change((grants) => ({
      ...grants,
      skills: [...grants.skills.filter((skill) => skill.name !== name), { name, hash }],
    }))
  }

  async revokeSkill(name: string): Promise<void> {
    if (!(await this.#read()).skills.some((skill) => skill.name === name)) return
    await this.#change((grants) => ({ ...grants, skills: grants.skills.filter((skill) => skill.name !== name) }))
  }

  /** Read each time, so that deleting the file revokes everything at once. What cannot be read grants nothing. */
  async #read(): Promise<GrantsFile> {
    return (await readJson(this.#path, GrantsFile)) ?? { version: 1, sites: [], skills: [] }
  }

  #change(edit: (grants: GrantsFile) => GrantsFile): Promise<void> {
    const write = async (): Promise<void> => {
      await this.#workspace.ensureFolder('home')
      try {
        await writeJson(this.#path, edit(await this.#read()))
      } catch (cause) {
        const seen = `the person's answer could not be saved (${messageOf(cause)})`
        throw new BrowserError('file-error', seen, 'Nothing was done. Tell the person.', { cause })
      }
    }
    const written = this.#writing.then(write, write)
    this.#writing = written
    return written
  }
}
