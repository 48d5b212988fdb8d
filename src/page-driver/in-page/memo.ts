/** A value that lasts until the current run of script ends, during which the page cannot change. */
export function perRun<T>(make: () => T): () => T {
  let held: { value: T } | undefined
  return () => {
    if (!held) {
      held = { value: make() }
      queueMicrotask(() => {
        held = undefined
      })
    }
    return held.value
  }
}

export function perRunByKey<Key, T>(make: (key: Key) => T): (key: Key) => T {
  const values = perRun(() => new Map<Key, T>())
  return (key) => {
    const known = values()
    const found = known.get(key)
    if (found !== undefined || known.has(key)) return found as T
    const made = make(key)
    known.set(key, made)
    return made
  }
}
