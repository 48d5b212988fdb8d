import { Launcher } from 'chrome-launcher'

/** The path of the browser that the plugin would use, if there is one. */
export async function installedChrome() {
  try {
    return Launcher.getFirstInstallation()
  } catch {
    return undefined
  }
}
