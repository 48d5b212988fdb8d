/** Runs in the usher tab, a page of the browser's own that has the `chrome.tabs` and `chrome.windows` APIs. */

interface StripTab {
  id: number
  windowId: number
  active: boolean
  discarded: boolean
  width: number
}

declare const chrome: {
  tabs: {
    getCurrent(): Promise<StripTab>
    query(filter: { windowId?: number; active?: boolean }): Promise<StripTab[]>
    update(id: number, change: { active: boolean }): Promise<unknown>
    move(id: number, to: { windowId: number; index: number }): Promise<unknown>
  }
  windows: {
    getAll(): Promise<{ focused: boolean }[]>
    onFocusChanged: { addListener(listener: (windowId: number) => void): void }
  }
}

const NO_WINDOW = -1
/** A page's popup or dialog is noticed sooner than this. Focus that has lasted longer was given by the person. */
const PERSON_MS = 1000

let known = new Set<number>()
const fronts = new Map<number, number>()
let personIsHere = false
let focusedSince: number | undefined

function noticePerson(): void {
  if (focusedSince !== undefined && Date.now() - focusedSince > PERSON_MS) personIsHere = true
}

export function open(): void {
  document.title = 'DSH'
  document.body.textContent = navigator.language.startsWith('zh')
    ? '模型工作时，DSH 用这个标签页避免窗口抢走焦点。它会自己关闭。'
    : 'While the model works, DSH uses this tab to keep the window from taking the focus. It closes by itself.'
  chrome.windows.onFocusChanged.addListener((windowId) => {
    noticePerson()
    focusedSince = windowId === NO_WINDOW ? undefined : Date.now()
  })
}

/** Remembers each window's front tab, and tells whether the person is using the browser. */
export async function look(): Promise<boolean> {
  const [windows, tabs, self] = await Promise.all([
    chrome.windows.getAll(),
    chrome.tabs.query({}),
    chrome.tabs.getCurrent(),
  ])
  known = new Set(tabs.map(({ id }) => id).filter((id) => id !== self.id))
  for (const { id, windowId, active } of tabs) if (active && known.has(id)) fronts.set(windowId, id)
  personIsHere = windows.some(({ focused }) => focused)
  if (!personIsHere) focusedSince = undefined
  return personIsHere
}

/** Whether the person was using the browser at the last look, or has come to it since. */
export function isPersonHere(): boolean {
  noticePerson()
  return personIsHere
}

/** Takes the front of a window, without raising it. */
export async function cover(windowId: number): Promise<void> {
  const self = await chrome.tabs.getCurrent()
  if (self.windowId !== windowId) await chrome.tabs.move(self.id, { windowId, index: -1 })
  await chrome.tabs.update(self.id, { active: true })
}

/** Where this tab or a new one has taken the front, gives it back. */
export async function uncover(): Promise<void> {
  const self = await chrome.tabs.getCurrent()
  for (const { id, windowId } of await chrome.tabs.query({ active: true })) {
    const before = fronts.get(windowId)
    const intrudes = id === self.id || (!known.has(id) && !isPersonHere())
    if (intrudes && before !== undefined && known.has(before)) await chrome.tabs.update(before, { active: true })
  }
}

/** A tab that was discarded has no size until it has been in front. */
export async function sizeTabs(): Promise<void> {
  for (const { id, windowId, width, discarded } of await chrome.tabs.query({ active: false })) {
    if (width > 0 || discarded) continue
    const [front] = await chrome.tabs.query({ windowId, active: true })
    await chrome.tabs.update(id, { active: true })
    if (front) await chrome.tabs.update(front.id, { active: true })
  }
}

/** Turns a popup window into a background tab. It keeps its opener, and its window goes. */
export async function fold(popupWindowId: number, windowId: number): Promise<void> {
  for (const { id } of await chrome.tabs.query({ windowId: popupWindowId })) {
    await chrome.tabs.move(id, { windowId, index: -1 })
  }
}
