import * as v from 'valibot'
import { BrowserError } from '../../cdp/errors.ts'
import type { PageElement } from '../../page-driver/element.ts'
import { type Picture, type Screenshot, takeScreenshot } from '../../page-driver/seeing/screenshot.ts'
import { saveIn } from '../files/saving.ts'
import { definePageTool } from '../pipeline/tool.ts'
import { ref, targetOf } from './arguments.ts'

/** Scrolls to it. Something lying over it is no reason not to look. */
async function bringIntoView(element: PageElement): Promise<void> {
  await element.aim({ evenDisabled: true }).catch((error) => {
    if (!(error instanceof BrowserError) || error.code !== 'target-covered') throw error
  })
}

function fileName(url: string): string {
  const time = new Date().toISOString().replace(/\..*/, '').replaceAll(':', '-')
  return `${URL.parse(url)?.hostname || 'page'}-${time}.png`
}

function remarks({ area, wantedHeight }: Screenshot, attached: Picture | undefined): string[] {
  return [
    area.height < wantedHeight ? `It shows the top ${area.height} of ${wantedHeight} px.` : '',
    attached ? '' : 'You take no images, so it is only for the person: read with snapshot or get_text.',
    attached && attached.scale < 1 ? `Yours is scaled to ${Math.round(attached.scale * 100)}%.` : '',
    attached && attached.area.height < area.height ? `It ends at ${attached.area.height} px; scroll for more.` : '',
  ].filter(Boolean)
}

export const screenshot = definePageTool({
  name: 'screenshot',
  description: 'Save a PNG of the viewport, ref or fullPage. You see it only if you take images.',
  args: v.strictObject({ ref: v.optional(ref), fullPage: v.optional(v.boolean()) }),
  effect: 'file',
  target: targetOf,
  aim: bringIntoView,
  recorded: true,
  async run({ fullPage = false }, { caller: { workspace, model }, driver, element: aimed, tab }) {
    const element = aimed && (await driver.inspect({ ref: aimed.facts.ref }))
    const shot = await takeScreenshot(driver, { element, fullPage, forModel: (await model?.takesImages()) ?? false })
    const name = fileName(tab.url)
    const file = await saveIn(workspace, 'shots', name, shot.png)
    const image = shot.forModel && (await model?.attachImage(shot.forModel.png, name))
    const saved = `Saved ${shot.area.width}x${shot.area.height} px:`
    return { parts: [saved, { page: file }, remarks(shot, shot.forModel).join(' ')], image, card: { file } }
  },
})
