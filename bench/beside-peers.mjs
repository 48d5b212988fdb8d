import { installPackages } from '../tests/corpus/install.js'
import { AgentBrowser } from './contenders/agent-browser.mjs'
import { DevtoolsMcp } from './contenders/devtools.mjs'
import { Ours } from './contenders/ours.mjs'
import { PlaywrightMcp, PlaywrightMcpUnsettled } from './contenders/playwright.mjs'
import { act } from './measures/acting.mjs'
import { definitions, load, start, startRoutes } from './measures/footprint.mjs'
import { navigate, read, snapshot } from './measures/seeing.mjs'
import { settle, settlingRoutes } from './measures/settling.mjs'
import { skill } from './measures/skill.mjs'
import { tasks } from './measures/tasks.mjs'
import { unseen, unseenFolders } from './measures/unseen.mjs'

export const measures = { snapshot, read, act, settle, navigate, unseen, tasks, skill, definitions, load, start }
export const folders = unseenFolders()
export const routes = { ...settlingRoutes, ...startRoutes }

/** Starts each tool with a browser of its own, and gives what the measures need. */
export async function setUp({ onCleanUp, peers }) {
  const modules = installPackages('peers', new URL('.', import.meta.url))
  const contenders = [new Ours(), ...(peers ? [new PlaywrightMcp(), new DevtoolsMcp(), new AgentBrowser()] : [])]
  const unsettled = peers ? [new PlaywrightMcpUnsettled()] : []
  for (const contender of [...contenders, ...unsettled]) {
    await contender.start(modules)
    onCleanUp(() => contender.close())
  }
  return { contenders, unsettled }
}
