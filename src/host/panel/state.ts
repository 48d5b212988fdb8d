import type { Tab } from '../../cdp/tab.ts'
import type { PanelState, TabInfo } from '../../protocol/stream.ts'
import type { Workspace } from '../workspace/workspace.ts'
import { Control } from './control.ts'
import { Focus } from './focus.ts'
import { Viewers } from './viewers.ts'
import type { Watch } from './watch.ts'

/** A page chooses these texts, and a `data:` address alone can run to megabytes. */
const MAX_TITLE_LENGTH = 300
const MAX_TEXT_LENGTH = 32_768

function describeTab(tab: Tab, front: boolean): TabInfo {
  const { id, dialog, crashed } = tab
  return {
    id,
    title: tab.title.slice(0, MAX_TITLE_LENGTH),
    url: tab.url.slice(0, MAX_TEXT_LENGTH),
    front,
    attached: tab.driven,
    crashed,
    dialog: dialog && {
      type: dialog.type,
      site: URL.parse(dialog.url)?.host ?? '',
      message: dialog.message.slice(0, MAX_TEXT_LENGTH),
      defaultPrompt: dialog.defaultPrompt.slice(0, MAX_TEXT_LENGTH),
    },
  }
}

export function panelStateOf(workspace: Workspace, sessionId: string, watch: Watch | undefined): PanelState {
  const focus = workspace.part(Focus)
  const { modelTab, busy, mark } = focus.viewOf(sessionId)
  const tabs = workspace.browser.chrome?.tabs() ?? []
  return {
    status: workspace.browser.status(),
    settings: workspace.settings.get(),
    tabs: tabs.map((tab) => describeTab(tab, watch?.filmstrip.front.has(tab) ?? false)),
    shown: focus.shown(sessionId)?.id ?? null,
    modelTab: modelTab?.id ?? null,
    page: watch?.live?.page ?? null,
    busy,
    takeover: workspace.part(Control).takeoverOf(sessionId) ?? null,
    mark: mark ?? null,
    picker: watch?.live?.picker ?? null,
    challenge: watch?.live?.signIn.challenge ?? null,
    questions: workspace.part(Viewers).questionsOf(sessionId),
  }
}
