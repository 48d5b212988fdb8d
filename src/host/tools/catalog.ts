import type { Tool } from '../pipeline/tool.ts'
import { cdp } from './cdp.ts'
import { dialog } from './dialog.ts'
import { evaluate } from './evaluate.ts'
import { extract } from './extract.ts'
import { getText } from './get-text.ts'
import { handoff } from './handoff.ts'
import { press, type } from './keyboard.ts'
import { logs } from './logs.ts'
import { back, forward, navigate, openTab, reload } from './navigation.ts'
import { click, drag, hover, scroll } from './pointer.ts'
import { screenshot } from './screenshot.ts'
import { snapshot } from './snapshot.ts'
import { steps } from './steps.ts'
import { close, closeTab, listTabs, selectTab } from './tabs.ts'
import { upload } from './upload.ts'
import { wait } from './wait.ts'

/** Every tool that can be a step. A tool's file must not import `run-step.ts`, which imports this list. */
export const TOOLS: Tool[] = [
  navigate,
  snapshot,
  getText,
  click,
  type,
  press,
  steps,
  scroll,
  hover,
  drag,
  upload,
  wait,
  dialog,
  back,
  forward,
  reload,
  listTabs,
  selectTab,
  openTab,
  closeTab,
  screenshot,
  logs,
  handoff,
  close,
  evaluate,
  cdp,
  extract,
]

export function toolNamed(name: string): Tool | undefined {
  return TOOLS.find((tool) => tool.name === name)
}
