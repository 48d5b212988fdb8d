import type { Plugin } from '../plugin.ts'
import { TypedSecrets } from './typed-secrets.ts'

/** Starts the one guard that must be at work before any tool is called. The pipeline calls the others. */
export function registerGuards(plugin: Plugin): void {
  plugin.onUnload(plugin.workspaces.onOpen((workspace) => void workspace.part(TypedSecrets)))
}
