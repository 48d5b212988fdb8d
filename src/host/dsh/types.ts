/** The parts of DSH that the plugin uses, written out because its newer packages are not published. */
import type { IncomingMessage, ServerResponse } from 'node:http'
import type { Duplex } from 'node:stream'

export type Dispose = () => unknown

export interface SessionHeader {
  id: string
  cwd?: string
  origin?: 'subagent'
  parentSession?: string
}

export interface ModelRoute {
  provider: string
  model: string
}

export interface Session {
  header: SessionHeader
  requestHeader(): { config: ModelRoute } | undefined
}

export type ContentBlock = { type: 'text'; text: string } | { type: 'image'; attachment: unknown }

export interface Message {
  id: string
  role: 'user'
  content: ContentBlock[]
  source: { kind: string; form?: 'notice'; summary?: string }
}

export interface Agent {
  session: Session
  options: ModelRoute
  followup(message: Message): void
}

export interface ToolDefinition<Value> {
  name: string
  description: string
  parameters: Record<string, unknown>
  output: {
    schema: Record<string, unknown>
    render(args: unknown, value: Value): ContentBlock[]
    presentationMeta(args: unknown, value: Value): unknown
  }
  execute(args: unknown, call: { agent?: Agent; signal: AbortSignal }): Promise<Value>
}

export interface CommandResult {
  kind: 'success' | 'error'
  text: string
}

export type StepDecision = { kind: 'reject' } | { kind: 'enter'; messages: Message[] }

export type StreamChunk =
  { type: 'text-delta'; text: string } | { type: 'finish'; reason: { kind: string; failure?: { message: string } } }

/** Who sent a request. Hosts that admit only their owner give no `principal`. */
export interface Peer {
  principal?: { kind: string }
}

export interface Services {
  tools: { register<Value>(definition: ToolDefinition<Value>): Dispose }
  systemPrompt: { section(section: { name: string; order: number; text: string }): Dispose }
  commands: {
    register(command: {
      name: string
      description: string
      input: { hint: string }
      handler(invocation: { agent: Agent; rawInput: string; signal: AbortSignal }): Promise<CommandResult>
    }): Dispose
  }
  sessions: { get(id: string): Session | undefined }
  sessionPersistence: {
    /** Newer hosts. */
    stat?(id: string): Promise<{ header: SessionHeader } | undefined>
    list(): Promise<SessionHeader[]>
  }
  workspaceRegistry: { list(): { path: string; sessionIds: readonly string[] }[] }
  sandboxPolicy: { resolve(request: { session: Session }): { mode: string } }
  userQuestions: {
    ask(request: {
      agent: Agent
      signal: AbortSignal
      questions: { id: string; header: string; question: string; detail: string; options: { label: string }[] }[]
    }): Promise<{ answers: { selected: string[]; custom?: string }[] }>
  }
  attachments: { saveImage(image: { data: Uint8Array; mediaType: string; name: string }): Promise<unknown> }
  llm: {
    resolveModelInfo(provider: string, model: string): Promise<{ inputModalities?: string[] }>
    stream(
      request: ModelRoute & { system: string; messages: Message[]; signal: AbortSignal },
    ): AsyncIterable<StreamChunk>
  }
  webServer: {
    port: number
    register(route: {
      kind: 'prefix'
      path: string
      handler(request: IncomingMessage, response: ServerResponse, peer?: Peer): Promise<void>
    }): Dispose
    registerUpgrade(route: {
      path: string
      handler(request: IncomingMessage, socket: Duplex, head: Buffer, peer?: Peer): Promise<void>
    }): Dispose
  }
  webRuntime: { trustedHosts?: string[] }
  connection: {
    /** From 0.1.7. */
    admit?(request: IncomingMessage): { peer: Peer } | { rejection: number }
    /** From 0.1.3 to 0.2.2. */
    requestRejection?(request: IncomingMessage): number | undefined
  }
  settings: {
    /** Before 0.1.7. */
    register?(
      namespace: string,
      schema: unknown,
      options: { base: object },
    ): { get(): object; watch(listener: (next: object) => void): Dispose }
    /** From 0.1.7. */
    configure?(page: { auto: boolean }, owner: unknown): Dispose
    update(namespace: string, patch: object): Promise<unknown>
    describe(): { ns: string; value: unknown }[]
  }
}

/** A Cordis context in which the services named by `Ready` are certain to exist. */
export type Context<Ready extends keyof Services = 'tools' | 'systemPrompt'> = Pick<Services, Ready> & {
  fiber: unknown
  logger(name: string): { warn(format: string, text: string): void }
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined
  /** Runs `use` whenever the services exist; what it registers is undone when they, or the plugin, go. */
  inject<Name extends keyof Services>(names: Name[], use: (ctx: Context<Name>) => void): void
  effect(start: () => Dispose): Dispose
  on(event: 'loader/volatile-update', listener: () => void): Dispose
  on(
    event: 'agent/pre-step',
    listener: (step: { agent: Agent; messages: Message[] }, next: () => Promise<StepDecision>) => Promise<StepDecision>,
  ): Dispose
}
