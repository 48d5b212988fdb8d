import { BrowserError, ignoreGone } from '../../cdp/errors.ts'
import type { PageElement } from '../element.ts'

/** Fields set in a run of steps that the model has not seen the end of. A later choice may reset an earlier field. */
export class FilledFields {
  #fields: PageElement[] = []

  note(field: PageElement, holds: string): void {
    // A radio button is meant to be reset by the next one.
    if (field.facts.role === 'radio' || holds === '' || holds === field.facts.field?.value) return
    this.#fields = [...this.#fields.filter(({ facts }) => facts.ref !== field.facts.ref), field]
  }

  forget(): void {
    this.#fields = []
  }

  /** Throws if one of them, other than the field just set, is back at what it held before. */
  async assertKept(latest: PageElement): Promise<void> {
    const fields = this.#fields.filter(({ facts }) => facts.ref !== latest.facts.ref)
    const values = await Promise.all(fields.map(({ frame, id }) => frame.call('readField', id).catch(ignoreGone)))
    const reset = fields.filter(({ facts }, index) => values[index] === facts.field?.value)
    if (reset.length === 0) return
    this.forget()
    const seen = `setting ${latest.facts.ref} made the page reset ${reset.map(({ facts }) => facts.ref).join(', ')}`
    const pageText = reset.map(({ label }) => label).join('\n')
    throw new BrowserError('value-mismatch', seen, 'Nothing was submitted. Set it again.', { pageText })
  }
}
