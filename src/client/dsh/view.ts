/** Where the panel lives: a tab of DSH's right sidebar if there is one, else a dock of our own. */
import { Store } from '../store.ts'
import { services } from './services.ts'

export const SIDEBAR_TAB_KIND = 'workspace-browser'

/** The conversations whose dock is open. */
export const docked = new Store<ReadonlySet<string>>(new Set())

/** The conversation whose composer is on screen. */
export const currentSession = new Store<string | undefined>(undefined)

/** The conversation that was last on screen, for what DSH shows outside any conversation. */
export const lastSession = new Store<string | undefined>(undefined)

function openSidebarTab(): boolean {
  try {
    services.sidebarRight?.openTab(SIDEBAR_TAB_KIND)
    return services.sidebarRight !== undefined
  } catch {
    // The sidebar refuses when it has not taken our tab type. The dock then stands in.
    return false
  }
}

export function openPanel(sessionId: string): void {
  // The sidebar would open the tab in whichever conversation is on screen.
  const onScreen = services.sidebarRight?.mounted?.getSnapshot() ?? sessionId
  if (onScreen !== sessionId) return
  if (!openSidebarTab()) docked.set(new Set(docked.get()).add(sessionId))
}

export function closeDock(sessionId: string): void {
  docked.set(new Set([...docked.get()].filter((id) => id !== sessionId)))
}
