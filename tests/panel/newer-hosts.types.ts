// Checked by tsc, never run: what the client assumes of the right sidebar must fit the types that DSH publishes.
import type {
  ISidebarRight,
  SidebarRightTabDefinition,
  SidebarRightTabInfo,
} from '@deepseek-ai/dsh-client-ui-sidebar-right/client'
import type { Services, SidebarTabProps, SidebarTabType } from '../../src/client/dsh/types.ts'

export const tabType = (ours: SidebarTabType): SidebarRightTabDefinition => ours
export const sidebar = (theirs: ISidebarRight): Services['sidebarRight'] => theirs
export const tabInfo = (theirs: SidebarRightTabInfo): ReturnType<SidebarTabProps['useTabInfo']> => theirs
