import { readFile, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import * as v from 'valibot'
import { CdpConnection } from '../../cdp/connection.ts'
import { orGiveUp } from '../../cdp/deadline.ts'
import { type DebugPort, probeDebugPort } from '../../cdp/debug-port.ts'
import { ignoreGone } from '../../cdp/errors.ts'
import { isProfileInUse, thisSystem } from '../../cdp/launch/platform.ts'
import { readJson, writeJson } from '../workspace/json-file.ts'
import type { Workspace } from '../workspace/workspace.ts'
import { Profile } from './profile.ts'

const COMMAND_LINE_MS = 3000

const EndpointFile = v.object({
  port: v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(65535)),
  /** Absent until the browser has answered. */
  wsUrl: v.optional(v.string()),
  profile: v.string(),
  executable: v.string(),
  /** The settings that it was started with. */
  startedWith: v.string(),
})

/** `endpoint.json`: written before the browser starts, so that no browser is ever without an owner. Only a clue. */
export type Endpoint = v.InferOutput<typeof EndpointFile>

/** A browser that answers. */
export interface Found extends DebugPort {
  /** This plugin started it, and so may close it. */
  owned: boolean
  endpoint?: Endpoint
  /** The process that this very call started. */
  launchedAs?: number
  /** Ends that process, if it still runs. */
  kill?(): Promise<void>
}

const endpointFile = ({ paths }: Workspace): string => join(paths.home, 'endpoint.json')
/** Chrome's own way to name a profile's port, which it uses only when it chose the port itself. */
const portFile = (profile: string): string => join(profile, 'DevToolsActivePort')

export async function saveEndpoint(workspace: Workspace, endpoint: Endpoint & { pid?: number }): Promise<void> {
  await writeJson(endpointFile(workspace), endpoint)
  if (!endpoint.wsUrl) return
  // Removed first, in case a profile inside a cloned workspace has a link of that name.
  await rm(portFile(endpoint.profile), { force: true })
  await writeFile(portFile(endpoint.profile), `${endpoint.port}\n${new URL(endpoint.wsUrl).pathname}`)
}

/** Removes the record, unless it names a newer browser by now. */
export async function forgetEndpoint(workspace: Workspace, port: number): Promise<void> {
  const file = endpointFile(workspace)
  if ((await readJson(file, EndpointFile))?.port === port) await rm(file, { force: true })
}

/** The workspace's browser, if one runs. Whatever else a stale or wrong record names is left alone. */
export async function findRunning(workspace: Workspace): Promise<Found | undefined> {
  return (await byEndpoint(workspace)) ?? (await byProfile(new Profile(workspace))) ?? (await bySetting(workspace))
}

async function byEndpoint(workspace: Workspace): Promise<Found | undefined> {
  const endpoint = await readJson(endpointFile(workspace), EndpointFile)
  const answer = endpoint && (await probeDebugPort(endpoint.port))
  if (!answer) return undefined
  const isIt = endpoint.wsUrl === answer.wsUrl || (await runsProfile(answer, endpoint.profile))
  return isIt ? { ...answer, owned: true, endpoint } : undefined
}

async function byProfile(profile: Profile): Promise<Found | undefined> {
  const [port, path] = (await readFile(portFile(profile.dir), 'utf8').catch(ignoreGone))?.split(/\r?\n/) ?? []
  if (!path || !(await profile.inUse())) return undefined
  const answer = await probeDebugPort(Number(port))
  const isIt = answer && (answer.wsUrl.endsWith(path) || (await runsProfile(answer, profile.dir)))
  return isIt ? { ...answer, owned: await profile.isOurs() } : undefined
}

/** For a browser whose id we never learnt: its host died during the launch, or it restarted itself for an update. */
async function runsProfile({ wsUrl }: DebugPort, profile: string): Promise<boolean> {
  if (!(await isProfileInUse(profile, thisSystem()))) return false
  const connection = await CdpConnection.open(wsUrl).catch(ignoreGone)
  if (!connection) return false
  const info = await orGiveUp(connection.root.send('SystemInfo.getInfo'), COMMAND_LINE_MS).catch(ignoreGone)
  connection.close()
  return info?.commandLine.includes(profile) ?? false
}

async function bySetting({ settings }: Workspace): Promise<Found | undefined> {
  const { debugPort } = settings.get()
  const answer = debugPort === 0 ? undefined : await probeDebugPort(debugPort)
  return answer && { ...answer, owned: false }
}
