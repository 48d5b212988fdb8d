import { BrowserError } from '../errors.ts'
import { type System, systemFlags } from './platform.ts'

/** These would move the profile or the port from under us, or open the port to web pages or other machines. */
const RESERVED = /^--(user-data-dir|remote-debugging-(port|pipe|address)|remote-allow-origins)(=|$)/

export interface LaunchOptions {
  profile: string
  /** A fixed port: with port 0 Chrome sets `navigator.webdriver`, and some sites then refuse to sign in. */
  port: number
  headless: boolean
  isEdge: boolean
  /** Start with no window, so that the first one can be opened without taking the focus. */
  quiet: boolean
  crossOrigin: boolean
  extraFlags: string[]
}

/** As few flags as will do: keychain, extensions, Safe Browsing and updates stay as in the person's own browser. */
export function launchFlags(options: LaunchOptions, system: System): string[] {
  const { profile, port, headless, isEdge, quiet, crossOrigin, extraFlags } = options
  const reserved = extraFlags.find((flag) => RESERVED.test(flag))
  if (reserved) {
    const next = 'Remove it. The userDataDir and debugPort settings choose the profile and the port.'
    throw new BrowserError('chrome-launch-failed', `chromeArgs may not hold ${reserved}`, next)
  }
  return [
    `--user-data-dir=${profile}`,
    `--remote-debugging-port=${port}`,
    '--no-first-run',
    '--no-default-browser-check',
    '--hide-crash-restore-bubble',
    // Keeps session cookies even without the matching preference, unless the person closes the last window.
    '--restore-last-session',
    ...(headless ? ['--headless=new', '--window-size=1280,943', '--screen-info={1920x1080}'] : []),
    ...(crossOrigin ? ['--disable-site-isolation-trials'] : []),
    ...systemFlags(system, headless, isEdge),
    ...extraFlags,
    quiet && !headless ? '--no-startup-window' : 'about:blank',
  ]
}

/** The host's environment holds the model's API key, which the browser and what it starts have no use for. */
export function withoutSecrets(env: System['env']): System['env'] {
  const secret = /(^|_)(API_?KEY|KEY|SECRET|TOKEN|PASSWORD|PASSWD|CREDENTIALS?)(_|$)/i
  return Object.fromEntries(Object.entries(env).filter(([name]) => !secret.test(name)))
}
