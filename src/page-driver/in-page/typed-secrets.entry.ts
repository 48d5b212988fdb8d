/** Runs in an isolated world of every frame, and reports what is typed or autofilled into secret fields. */
import { isSecretField } from './secret-field.ts'

/** One spell of typing in one field. Each report replaces the spell's last, so that half a password is not kept. */
export interface TypedSecret {
  spell: string
  value: string
}

/** The last report of each field that has been secret, also after "show password". */
const reports = new WeakMap<EventTarget, TypedSecret>()

/** `binding` names the function that reaches the host. It arrives a moment after the page starts. */
export function listen(binding: string): void {
  const report = (event: Event): void => {
    const [field] = event.composedPath()
    if (!(field instanceof HTMLInputElement) || !(reports.has(field) || isSecret(field))) return
    const last = reports.get(field)
    const continues = last !== undefined && field.value.startsWith(last.value.slice(0, -1))
    const typed = { spell: continues ? last.spell : newSpell(), value: field.value }
    // A finished value must outlive whatever is typed next.
    const isFinished = event.type === 'change' || (event instanceof KeyboardEvent && event.key === 'Enter')
    reports.set(field, isFinished ? { ...typed, spell: newSpell() } : typed)
    if (event.isTrusted && typed.value !== '') Reflect.get(globalThis, binding)?.(JSON.stringify(typed))
  }
  for (const type of ['focusin', 'input', 'change', 'keydown']) addEventListener(type, report, true)
}

function isSecret(field: HTMLInputElement): boolean {
  const { type, name, id, autocomplete } = field
  const label = field.ariaLabel ?? field.labels?.[0]?.textContent ?? field.placeholder
  return isSecretField({ type, name, id, autocomplete, label })
}

function newSpell(): string {
  return crypto.getRandomValues(new Uint32Array(2)).join()
}
