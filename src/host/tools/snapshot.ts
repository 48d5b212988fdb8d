import * as v from 'valibot'
import { BrowserError } from '../../cdp/errors.ts'
import { findLines } from '../../page-driver/seeing/find.ts'
import { cursorSnapshot, elementSnapshot, roomIn } from '../../page-driver/seeing/snapshot.ts'
import { placeOfRef } from '../../page-driver/targets.ts'
import { partsOfFailure, StepFailure } from '../pipeline/output.ts'
import { definePageTool, type PlainCall } from '../pipeline/tool.ts'
import type { Part } from '../pipeline/types.ts'
import { phrase, ref } from './arguments.ts'

export const snapshot = definePageTool({
  name: 'snapshot',
  description:
    'Read the page: text, and controls as role "name" [ref]. find searches the whole page (a|b); ref shows one part; cursor continues.',
  args: v.strictObject({ find: v.optional(phrase), ref: v.optional(ref), cursor: v.optional(phrase) }),
  effect: 'read',
  async run({ find, ref, cursor }, { driver, sight, maxChars }) {
    if (cursor) return cursorSnapshot(driver, cursor, maxChars)
    const root = ref === undefined ? undefined : await placeOfRef(driver, ref)
    if (find) {
      await sight.noteSearch()
      return { parts: await findLines(driver, { find, skip: 0, root }, roomIn(maxChars)) }
    }
    if (root) return elementSnapshot(driver, root, maxChars)
    const { parts, empty } = await sight.snapshot(maxChars)
    if (!empty) return { parts }
    throw new StepFailure(
      new BrowserError('page-empty', 'the page shows no text and no controls', 'Try wait, logs or navigate.'),
      parts,
    )
  },
})

/** For a step that has worked even if the page cannot be read. */
export async function currentPage({ observe, runStep }: PlainCall): Promise<Part[]> {
  return observe ? runStep({ tool: 'snapshot', args: {} }).then(({ parts }) => parts, partsOfFailure) : []
}
