import { services } from './services.ts'

/**
 * Shows a file of the workspace in DSH's sidebar. False on a host that has no viewer of its own.
 * @param path - relative to the workspace, with forward slashes.
 */
export function openFile(sessionId: string, path: string): boolean {
  const address = ['session', sessionId, ...path.split('/')].map(encodeURIComponent).join('/')
  services.sidebarRight?.openResource(`dsh-resource://file/${address}`)
  return services.sidebarRight !== undefined
}
