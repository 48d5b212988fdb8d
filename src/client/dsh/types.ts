/** The parts of DSH's client that the plugin uses, from 0.1.0-rc.8 on. A member that some hosts lack is optional. */
import type { ComponentType } from 'react'

type Dispose = () => void

export interface Observable<Snapshot> {
  getSnapshot(): Snapshot
  subscribe(listener: () => void): Dispose
}

export interface Slots {
  /** Runs `register` while the slot exists, which on some hosts is never. */
  inject(name: string, register: () => Dispose): unknown
  register(entry: { name: string; id?: string; key?: string; order?: number }, component: ComponentType<never>): Dispose
}

export interface Reference {
  source: string
  ref: string
  label: string
  appearance: 'file'
  clipboardText: string
}

export interface Span {
  start: number
  end: number
  draftRev: number
}

export interface ComposerInput {
  state: Observable<{ draft: string; draftRev: number }>
  insertReference(reference: Reference, span: Span): boolean
  notify(level: 'info' | 'error', text: string): void
}

export interface Candidate {
  name: string
  description?: string
  section?: string
}

export interface TriggerSource {
  trigger: '@'
  name: string
  order: number
  candidates(session: { sessionId: string }, request: { query: string }): Promise<Candidate[]>
  onPick(pick: { candidate: Candidate }): { insert: Reference }
  codec: { clipboardText(ref: string): string; serialize(ref: string): Promise<string> }
}

export interface SessionList {
  byId: Record<string, { running: boolean } | undefined>
}

export interface SidebarTabType {
  id: string
  kind: string
  title(): string
  guide: { id: string; order: number; title(): string; description(): string }[]
}

export interface Services {
  locale: { getLocale(): { active: string }; subscribe(listener: () => void): Dispose }
  sessions: { list: Observable<SessionList>; scope(sessionId: string): unknown }
  conversation: { input: { for(scope: unknown): ComposerInput } }
  inputTriggers: { registerSource(source: TriggerSource): Dispose }
  sidebarRight: {
    /** The conversation on screen, on hosts that keep others mounted too. */
    mounted?: Observable<string | undefined>
    openTab(kind: string): unknown
    openResource(address: string): unknown
  }
  sidebarRightTabs: { register(type: SidebarTabType): Dispose }
}

export interface Context {
  slots: Slots
  /** Runs `use` while all the named services exist. */
  inject<Name extends keyof Services>(names: Name[], use: (context: Context & Pick<Services, Name>) => void): unknown
  effect(start: () => Dispose): unknown
  on(
    event: 'command/executed',
    listener: (sessionId: string, name: string, result: { kind: string; text?: string }) => void,
  ): unknown
}

export interface SessionSlotProps {
  sessionId: string
  inputActions?: { captureInsertion?(): Span }
}

export interface SidebarTabProps extends SessionSlotProps {
  useTabInfo(): { tab: { visible: boolean } }
}

export type ToolBlock =
  | { kind?: undefined; argsRaw?: string }
  | {
      kind: 'tool-result'
      call: { argsRaw: string } | null
      content: { type: string; text?: string }[]
      isError: boolean
      meta?: unknown
    }

export interface ToolViewProps extends SessionSlotProps {
  toolName: string
  block: ToolBlock
}
