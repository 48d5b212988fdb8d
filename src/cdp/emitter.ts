type Listener<Args extends unknown[]> = (...args: Args) => unknown

/** Typed events whose listeners can do no harm: in the host's process one uncaught error would end everything. */
export class Emitter<Events extends { [Name in keyof Events]: unknown[] }> {
  readonly #listeners = new Map<keyof Events, Set<Listener<never>>>()

  /** Returns the function that removes the listener. */
  on<Name extends keyof Events>(name: Name, listener: Listener<Events[Name]>): () => void {
    const listeners = this.#listeners.getOrInsertComputed(name, () => new Set()).add(listener)
    return () => void listeners.delete(listener)
  }

  emit<Name extends keyof Events>(name: Name, ...args: Events[Name]): void {
    void this.emitAndWait(name, ...args)
  }

  /** Calls every listener at once, and resolves when the promises that they returned have settled. */
  async emitAndWait<Name extends keyof Events>(name: Name, ...args: Events[Name]): Promise<void> {
    const listeners = [...(this.#listeners.get(name) ?? [])] as Listener<Events[Name]>[]
    await Promise.all(
      listeners.map(async (listener) => {
        try {
          await listener(...args)
        } catch (error) {
          console.warn(`workspace-browser: a listener for "${String(name)}" failed:`, error)
        }
      }),
    )
  }
}
