import type { ReactElement } from 'react'
import { Panel } from '../panel/Panel.tsx'
import { t } from '../words.ts'
import { fillSlot } from './services.ts'
import type { Context, SidebarTabProps } from './types.ts'
import { SIDEBAR_TAB_KIND } from './view.ts'

const TAB_TYPE_ID = 'dsh-workspace-browser'

function SidebarTab({ sessionId, useTabInfo }: SidebarTabProps): ReactElement {
  return <Panel key={sessionId} sessionId={sessionId} visible={useTabInfo().tab.visible} />
}

/** Makes the panel a tab type of DSH's right sidebar, on a host that has one. */
export function registerSidebarTab(context: Context): void {
  context.inject(['sidebarRightTabs'], (scope) => {
    const title = (): string => t('name')
    const guide = [{ id: TAB_TYPE_ID, order: 60, title, description: () => t('guide') }]
    scope.effect(() => scope.sidebarRightTabs.register({ id: TAB_TYPE_ID, kind: SIDEBAR_TAB_KIND, title, guide }))
    fillSlot(scope, { name: 'sidebar.right.pane.tab', key: TAB_TYPE_ID }, SidebarTab)
  })
}
