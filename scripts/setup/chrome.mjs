import { findInstall } from '../../src/cdp/launch/installs.ts'
import { thisSystem } from '../../src/cdp/launch/platform.ts'

/** The browser that the plugin would use. Where the person would have to choose, the first of the candidates. */
export async function installedChrome() {
  try {
    return (await findInstall({ system: thisSystem(), configured: '', thorough: true })).path
  } catch (error) {
    return error.code === 'chrome-ambiguous' ? error.candidates[0].path : undefined
  }
}
