import { nameOf } from './names.ts'
import { isSecretField } from './secret-field.ts'

/** A field that was secret once stays so, also after "show password". */
const secretFields = new Set<HTMLInputElement | HTMLTextAreaElement>()
const judged = new WeakSet<Element>()
const inputs = document.getElementsByTagName('input')
const NO_TEXT = new Set(['checkbox', 'radio', 'hidden', 'submit', 'button', 'reset', 'image', 'file', 'range', 'color'])

export function isSecret(element: Element, label?: string): boolean {
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return false
  if (secretFields.has(element)) return true
  if (NO_TEXT.has(element.type) || (judged.has(element) && element.type !== 'password')) return false
  judged.add(element)
  const dotted = getComputedStyle(element).getPropertyValue('-webkit-text-security') !== 'none'
  const { type, name, id, autocomplete } = element
  const secret = dotted || isSecretField({ type, name, id, autocomplete, label: label ?? nameOf(element, 'textbox') })
  if (secret) secretFields.add(element)
  return secret
}

/** The values that secret fields hold now, so that the host can mask them wherever the page repeats them. */
export function secretValues(): string[] {
  for (const input of inputs) if (input.type === 'password' || (!judged.has(input) && input.value)) isSecret(input)
  const values = [...secretFields].map((field) => field.value).filter(Boolean)
  for (const field of secretFields) if (!field.isConnected) secretFields.delete(field)
  return values
}
