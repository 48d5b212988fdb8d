import { readFile } from 'node:fs/promises'
import { relative, sep } from 'node:path'
import * as v from 'valibot'
import { BrowserError, ignoreGone } from '../../cdp/errors.ts'
import type { SkillList, SkillSummary } from '../../protocol/skills.ts'
import { Grants } from '../guards/grants.ts'
import type { Plugin } from '../plugin.ts'
import type { RouteName, RouteRequest, Router } from '../routes/router.ts'
import type { Workspace } from '../workspace/workspace.ts'
import { reveal } from './file/reveal.ts'
import { type SkillFile, SkillStore, unreadable } from './file/store.ts'
import { SkillWatcher } from './file/watcher.ts'
import { Recordings } from './recording/recordings.ts'
import { startForPerson } from './running/person-run.ts'
import { Runs } from './running/runs.ts'
import { GivenValues, readValues } from './running/values.ts'

const name = v.string()

function summaryOf(workspace: Workspace, file: SkillFile, waived: Map<string, string>): SkillSummary {
  const { skill, version, problem } = file
  return {
    name: file.name,
    path: relative(workspace.root, file.path).replaceAll(sep, '/'),
    description: skill?.description ?? '',
    params: skill?.params ?? [],
    stepCount: skill?.steps.length ?? 0,
    version,
    waived: waived.get(file.name) === version,
    problem: workspace.host.language() === 'zh' ? problem?.chinese : problem?.message,
  }
}

async function list({ workspace, sessionId }: RouteRequest): Promise<SkillList> {
  await workspace.part(SkillWatcher).start()
  const [files, waived] = await Promise.all([workspace.part(SkillStore).list(), workspace.part(Grants).waivedSkills()])
  return {
    skills: files.map((file) => summaryOf(workspace, file, waived)),
    run: workspace.part(Runs).progressOf(sessionId),
    recording: workspace.part(Recordings).progressOf(sessionId),
  }
}

export function addSkillRoutes(plugin: Plugin, router: Router): void {
  function post<Entries extends v.ObjectEntries>(
    route: RouteName,
    entries: Entries,
    handle: (body: v.InferOutput<v.StrictObjectSchema<Entries, undefined>>, request: RouteRequest) => unknown,
  ): void {
    router.add(route, (request) => {
      const result = v.safeParse(v.strictObject(entries), request.body ?? {})
      if (result.success) return handle(result.output, request)
      const [issue] = result.issues
      throw new BrowserError('bad-arguments', `${v.getDotPath(issue) ?? 'the body'}: ${issue.message}`, 'Correct it.')
    })
  }

  router.add('GET /skills', list)

  router.add('GET /skills/file', async ({ workspace, query }) => {
    const file = await workspace.part(SkillStore).require(query.get('name') ?? '')
    if (file.problem && file.version === '') throw unreadable(file.name, file.problem)
    return { text: await readFile(file.path, 'utf8') }
  })

  post('POST /skills/locate', { name }, async (body, { workspace }) => {
    const { path } = await workspace.part(SkillStore).require(body.name)
    await reveal(path)
    return { path }
  })

  post('POST /skills/delete', { name }, async (body, { workspace }) => {
    await workspace.part(Grants).revokeSkill(await workspace.part(SkillStore).delete(body.name))
  })

  // The waiver is for the version that the person was looking at, whatever the file holds by now.
  post('POST /skills/waive', { name, version: v.string(), waived: v.boolean() }, async (body, { workspace }) => {
    const file = await workspace.part(SkillStore).require(body.name)
    const grants = workspace.part(Grants)
    await (body.waived ? grants.waiveSkill(file.name, body.version) : grants.revokeSkill(file.name))
    workspace.part(SkillWatcher).announce()
  })

  post('POST /skills/run', { name, rows: v.optional(v.array(GivenValues), [{}]) }, async (body, request) => {
    const { ended } = await startForPerson(
      { ...request, readOnly: plugin.isReadOnly(request.sessionId) },
      body.name,
      body.rows,
    )
    // The panel follows it from here, and is where the person declined it if it never began.
    ended.catch(ignoreGone)
  })

  post('POST /skills/stop', {}, (_body, { workspace, sessionId }) => workspace.part(Runs).stop(sessionId))

  post('POST /skills/record', {}, async (_body, { workspace, sessionId }) => {
    workspace.part(Runs).assertIdle(sessionId)
    await workspace.browser.start('person')
    // The last run's result gives way to the recording.
    workspace.part(Runs).stop(sessionId)
    workspace.part(Recordings).start(sessionId)
  })

  post('POST /skills/record/stop', {}, (_body, { workspace, sessionId }) => workspace.part(Recordings).stop(sessionId))

  post('POST /skills/record/discard', {}, (_body, { workspace, sessionId }) =>
    workspace.part(Recordings).discard(sessionId),
  )

  const taught = { name, description: v.string(), params: GivenValues, without: v.array(v.number()) }
  post('POST /skills/record/save', taught, ({ params, without, ...naming }, { workspace, sessionId }) =>
    workspace.part(Recordings).save(sessionId, { ...naming, values: readValues(params) }, without),
  )
}
