// What the scripts need from the operating system, and installing it where that takes no password.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { installedChrome } from './chrome.mjs'
import { run, SetupError } from './run.mjs'

const outputOf = (command, ...args) => spawnSync(command, args, { encoding: 'utf8' })
const succeeds = (...command) => outputOf(...command).status === 0
const onPath = (program) => succeeds('sh', '-c', `command -v ${program}`)

/** Debian's name for each thing that the tests need on Linux, and how to tell that it is there. */
const TEST_PACKAGES = {
  xvfb: () => onPath('Xvfb'),
  openbox: () => onPath('openbox'),
  xdotool: () => onPath('xdotool'),
  'x11-utils': () => onPath('xprop') && onPath('xmessage'),
  procps: () => onPath('ps'),
  git: () => onPath('git'),
  'fonts-noto-cjk': () => Boolean(outputOf('fc-list', ':lang=zh').stdout),
}

function linuxId() {
  return existsSync('/etc/os-release') ? readFileSync('/etc/os-release', 'utf8').match(/^ID="?(\w+)/m)?.[1] : undefined
}

/** The one command that installs a browser on this system. */
export function chromeInstallCommand() {
  const commands = {
    win32: 'winget install Google.Chrome',
    darwin: 'brew install --cask google-chrome',
    fedora: 'sudo dnf install chromium',
    arch: 'sudo pacman -S chromium',
    // Ubuntu's own Chromium is a snap, which may not use a profile in a hidden folder.
    ubuntu:
      'wget https://dl.google.com/linux/direct/google-chrome-stable_current_amd64.deb && sudo apt-get install ./google-chrome-stable_current_amd64.deb',
  }
  return commands[process.platform] ?? commands[linuxId()] ?? 'sudo apt-get install chromium'
}

/** Installs with apt as root, or through a sudo that needs no password. False where neither is possible. */
function aptInstall(packages) {
  if (process.platform !== 'linux' || !onPath('apt-get')) return false
  const isRoot = process.getuid() === 0
  if (!isRoot && !succeeds('sudo', '-n', 'true')) return false
  console.log(`Installing ${packages.join(', ')}`)
  const [command, ...apt] = [
    ...(isRoot ? [] : ['sudo', '-n']),
    'env',
    'DEBIAN_FRONTEND=noninteractive',
    'apt-get',
    '-qq',
  ]
  // One unreachable source fails the update although the others were read, so only the install decides.
  spawnSync(command, [...apt, 'update'], { stdio: 'inherit' })
  run(command, [...apt, 'install', '-y', '--no-install-recommends', ...packages])
  return true
}

export async function ensureChrome() {
  if (await installedChrome()) return
  if (linuxId() === 'debian' && aptInstall(['chromium', 'chromium-sandbox', 'fonts-noto-cjk'])) return
  throw new SetupError(
    `No usable Chrome, Chromium or Edge was found. Run this, then try again:\n  ${chromeInstallCommand()}`,
  )
}

export function ensureTestPackages() {
  if (process.platform !== 'linux') return
  const missing = Object.keys(TEST_PACKAGES).filter((name) => !TEST_PACKAGES[name]())
  if (missing.length === 0 || aptInstall(missing)) return
  throw new SetupError(
    `The tests need more programs. Run this, then try again:\n  sudo apt-get install ${missing.join(' ')}`,
  )
}
