import type { IncomingMessage, ServerResponse } from 'node:http'
import type { Duplex } from 'node:stream'
import type { Language } from '../protocol/language.ts'
import type { MentionKind } from '../protocol/mentions.ts'
import type { Agent } from './dsh/types.ts'
import type { Caller, StepResult } from './pipeline/types.ts'
import type { SettingsStore } from './settings/store.ts'
import type { Workspace } from './workspace/workspace.ts'
import type { Workspaces } from './workspace/workspaces.ts'

export interface Log {
  warn(message: string): void
}

/** What a workspace needs to know of DSH. */
export interface Host {
  /** The port of DSH's own web server, if this profile has one. */
  ownPort(): number | undefined
  language(): Language
}

export interface ToolOutput {
  /** Already masked and marked untrusted: DSH's code preset hands it to a program as it is. */
  text: string
  image?: StepResult['image']
  card?: StepResult['card']
}

export interface ToolRegistration {
  /** With its prefix. */
  name: string
  description: string
  /** JSON Schema, sent to the model as written. DSH does not check arguments against it. */
  parameters: Record<string, unknown>
  /** The message of a thrown error reaches the model as it is. */
  run(args: unknown, caller: Caller): Promise<ToolOutput>
}

/** Handlers for everything under the plugin's path. They see only requests from DSH's own page. */
export interface Routes {
  http(request: IncomingMessage, response: ServerResponse): void | Promise<void>
  /** The WebSocket at `/stream`. */
  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void | Promise<void>
}

/** Gives the text that the model receives for a token, or `undefined` if the name means nothing. */
export type MentionExpander = (name: string, workspace: Workspace, sessionId: string) => Promise<string | undefined>

/** One use of `/browser`. */
export interface Invocation {
  caller: Caller
  /** Sends a message to the model as the person; the bubble shows exactly this. */
  say(text: string): void
}

/** Resolves with the line that the person sees in the chat. A thrown error's message is shown as the failure. */
export type SubcommandHandler = (match: RegExpExecArray, invocation: Invocation) => Promise<string>

/** All that features see of DSH. Every registration is undone on unload. */
export interface Plugin {
  settings: SettingsStore
  workspaces: Workspaces
  /** `undefined` for a session that DSH does not know. */
  workspaceOfSession(sessionId: string): Promise<Workspace | undefined>
  /** Whether an open session is under DSH's read-only preset. */
  isReadOnly(sessionId: string): boolean
  callerOf(agent: Agent, signal: AbortSignal): Promise<Caller>
  registerTool(tool: ToolRegistration): () => void
  serve(routes: Routes): void
  expandMentions(kind: MentionKind, expand: MentionExpander): void
  /** `pattern` is tried on the trimmed text after `/browser`, before that is read as a URL and a prompt. */
  addSubcommand(pattern: RegExp, handler: SubcommandHandler): void
  onUnload(dispose: () => void | Promise<void>): void
}
