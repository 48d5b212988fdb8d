/** What only the page knows about downloads: that one was asked for, and when someone last pressed anything. */

declare const navigation: EventTarget

const askedAt: number[] = []
let pressedAt = -Infinity

// Chrome announces a download only once the server answers, which for an export can take many seconds.
navigation.addEventListener('navigate', (event) => {
  if ((event as Event & { downloadRequest: string | null }).downloadRequest !== null) askedAt.push(performance.now())
})

for (const type of ['pointerup', 'keydown', 'blur']) {
  const note = (event: Event): void => {
    // A press inside a frame shows here only as the focus moving into it.
    const isPress = type !== 'blur' || (event.target === window && document.hasFocus())
    if (event.isTrusted && isPress) pressedAt = performance.now()
  }
  addEventListener(type, note, { capture: true, passive: true })
}

export function downloadsAskedWithin(ms: number): number {
  return askedAt.splice(0).filter((time) => performance.now() - time <= ms).length
}

export function wasPressedWithin(ms: number): boolean {
  return performance.now() - pressedAt < ms
}
