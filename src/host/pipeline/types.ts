import type { Box, ControlFacts, Locator, Part } from '../../page-driver/types.ts'
import type { Workspace } from '../workspace/workspace.ts'

/** A question with fixed answers. All strings are plain text: whoever shows them escapes them. */
export interface Question {
  title: string
  /** Label and value pairs: the site, the control, what is about to be sent. */
  details: [label: string, value: string][]
  options: { id: string; label: string }[]
}

/** Resolves with the chosen option's id, or `undefined` for a dismissal. Throws `needs-approval` if nobody is there. */
export type Ask = (question: Question, signal: AbortSignal) => Promise<string | undefined>

/** What the session's model can do for a tool. */
export interface SessionModel {
  /** One image sent to a text-only model fails that turn and every later one. */
  takesImages(): Promise<boolean>
  /** Stores a PNG for the tool result. */
  attachImage(png: Uint8Array, name: string): Promise<unknown>
  complete(system: string, prompt: string, signal: AbortSignal): Promise<string>
}

/** On whose behalf steps run: a model's tool call, or a skill that the person started. */
export interface Caller {
  sessionId: string
  workspace: Workspace
  signal: AbortSignal
  ask: Ask
  /** DSH's read-only preset is on. */
  readOnly: boolean
  /** Absent when no model is involved. */
  model?: SessionModel
  /** The person has waived the questions for the skill that is running. */
  waived?: boolean
}

/** One tool call. `tool` has no prefix. */
export interface Step {
  tool: string
  args: Record<string, unknown>
  /** In a replay these stand in for `ref` or `name`, and for drag's `to`. */
  target?: Locator
  to?: Locator
  /** Throws if the tab has left the step's page while its target was waited for. */
  checkPage?(): void
}

export interface StepOptions {
  /** With false, the page is not reported; the next step that observes reports all that has changed since. */
  observe?: boolean
  record?: boolean
}

/** A successful action as a skill can keep it. `args` holds no ref, position or secret. */
export interface RecordedAction extends Step {
  number: number
  /** The page it was done on. */
  url: string
  /** Where the conversation stood once it had settled. */
  endUrl: string
  /** Every text of its control's row. */
  around?: string[]
  /** A secret was typed, and left out. */
  secret?: boolean
  /** Why it cannot be replayed, if so: a click on a canvas, a control that nothing sets apart. */
  unreplayable?: string
}

/** What a step is about to do, as the guards see it. */
export interface Intent {
  tool: string
  args: Record<string, unknown>
  /** `read` changes nothing; `file` writes only a file; `view` scrolls, hovers or navigates; `page` acts on a page. */
  effect: 'read' | 'file' | 'view' | 'page'
  pageUrl: string
  /** The element that will really receive the click, text or key. */
  control?: ControlFacts
  box?: Box
  /** Where a drag ends. */
  dropTarget?: ControlFacts
  /** The native dialog that is being answered. */
  dialog?: { type: string; message: string }
  /** No model has worked in the tab, and closing it gives its page no chance to warn of unsaved work. */
  closesPersonsTab?: boolean
}

export type { Part }

export interface StepResult {
  parts: Part[]
  /** For the chat's tool card. */
  card?: { control?: string; site?: string; file?: string }
  /** From `SessionModel.attachImage`. */
  image?: unknown
  /** The number under which it was recorded. */
  number?: number
  /** Those of `parts` that tell of downloads. */
  downloads?: Part[]
  /** What a `get_text` step read, already masked. */
  text?: string
}
