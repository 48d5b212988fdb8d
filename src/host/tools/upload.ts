import * as v from 'valibot'
import { upload as giveFiles } from '../../page-driver/acting/upload.ts'
import type { PageElement } from '../../page-driver/element.ts'
import { resolveUploads } from '../guards/files.ts'
import { definePageTool } from '../pipeline/tool.ts'
import { hasOneTarget, ONE_TARGET, phrase, target, targetOf } from './arguments.ts'

export const upload = definePageTool({
  name: 'upload',
  description: 'Give workspace files to a file input or upload button.',
  args: v.pipe(
    v.strictObject({ ...target, paths: v.pipe(v.array(phrase), v.minLength(1), v.maxLength(100)) }),
    v.check((args) => hasOneTarget(args), ONE_TARGET),
  ),
  async prepare(args, { workspace }) {
    await resolveUploads(workspace, args.paths)
    return args
  },
  effect: 'page',
  target: targetOf,
  aim: async (element) => element.facts.role === 'file' || element.aim(),
  fills: true,
  acts: true,
  recorded: true,
  async run({ paths }, { action, element, caller }) {
    const control = element as PageElement
    // Resolved again, since a path may lead elsewhere by the time the person has answered.
    await giveFiles(action, control, await resolveUploads(caller.workspace, paths))
    return { parts: [`Gave ${paths.length} file${paths.length > 1 ? 's' : ''} to ${control.facts.ref}.`] }
  },
})
