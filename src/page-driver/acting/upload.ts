import type { FileChooser } from 'playwright-core'
import { orGiveUp } from '../../cdp/deadline.ts'
import { BrowserError } from '../../cdp/errors.ts'
import type { PageElement } from '../element.ts'
import type { Action } from './action.ts'
import { click } from './pointer.ts'

/** Playwright tells of a chooser a moment after the page has settled. */
const CHOOSER_MS = 300

/** Gives files to a file input, or to the one that a button or drop zone opens when it is pressed. */
export async function upload(action: Action, element: PageElement, files: string[]): Promise<void> {
  await action.watch(element)
  const chooser = element.facts.role === 'file' ? undefined : await pressForChooser(action, element)
  const { frame, id } = element
  const several = chooser ? chooser.isMultiple() : await frame.call('takesSeveralFiles', id)
  if (several === undefined) {
    const seen = `pressing ${element.facts.ref} asked for no file`
    throw new BrowserError('target-unsuitable', seen, 'Choose the control that opens the file dialog.', {
      pageText: element.label,
    })
  }
  if (!several && files.length > 1)
    throw new BrowserError('bad-arguments', 'this field takes one file', 'Upload them one at a time.')
  await action.input(async () => {
    if (chooser) return chooser.setFiles(files)
    const { objectId } = await frame.callWithHandles('fileInputNear', [{ value: id }])
    await frame.session.send('DOM.setFileInputFiles', { objectId, files })
    frame.world.release(objectId)
  })
  // An input that a script made is in no document, so the events of its change cannot be traced.
  await action.settle({ wide: true })
  action.choseFile = false
}

async function pressForChooser(action: Action, element: PageElement): Promise<FileChooser | undefined> {
  const { page } = action.driver
  const { promise: opened, resolve } = Promise.withResolvers<FileChooser>()
  page.on('filechooser', resolve)
  try {
    await click(action, element)
    await action.settle()
    return await orGiveUp(opened, CHOOSER_MS)
  } finally {
    page.off('filechooser', resolve)
  }
}
