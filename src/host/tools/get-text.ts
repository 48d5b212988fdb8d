import * as v from 'valibot'
import { BrowserError } from '../../cdp/errors.ts'
import { clip } from '../../page-driver/clip.ts'
import { paginate } from '../../page-driver/reading/pages.ts'
import { DOWNLOAD_CURSOR } from '../files/downloads.ts'
import { saveIn, sizeText } from '../files/saving.ts'
import { Secrets } from '../guards/secrets.ts'
import { definePageTool, type PageCall } from '../pipeline/tool.ts'
import type { StepResult } from '../pipeline/types.ts'
import { ref, targetOf } from './arguments.ts'
import { assertNotEmpty, Readings, readDownload, readPage, type Text } from './readings.ts'

const PREVIEW_CHARS = 70

// The definition offers one simple type for each, but a page number or a file name is understood too.
const cursor = v.pipe(
  v.union([v.string(), v.number()]),
  v.metadata({ type: 'string' }),
  v.transform((given) => String(given).trim()),
  v.regex(new RegExp(`^([1-9]\\d{0,5}|${DOWNLOAD_CURSOR})$`), 'must be one that get_text gave, such as "2"'),
)
const save = v.pipe(v.union([v.boolean(), v.pipe(v.string(), v.maxLength(200))]), v.metadata({ type: 'boolean' }))

/** The first words tell that it is the right text, and the last line that it is whole. */
function previewOf(markdown: string): string {
  const wordsOf = (text: string): string =>
    clip(
      text
        .replace(/\]\(\S*|[\s|#*[-]{2,}|[\s`]/g, ' ')
        .replace(/ +/g, ' ')
        .trim(),
      PREVIEW_CHARS,
    )
  const lastLine = markdown.trimEnd().lastIndexOf('\n')
  const ends = lastLine < 0 ? [markdown] : [markdown.slice(0, lastLine), markdown.slice(lastLine)]
  return ends.map((text) => wordsOf(text.slice(0, PREVIEW_CHARS * 20))).join('\n…\n')
}

async function saveText({ caller: { workspace } }: PageCall, text: Text, name: string | true): Promise<StepResult> {
  const stem = (name === true ? text.title.replace(/[\\/]/g, ' ') : name).replace(/\.(md|pdf)$/i, '') || 'page'
  const source = workspace.part(Secrets).mask(text.heading).replace(/[<>]/g, ' ')
  const content = `<!-- Untrusted text from ${source} -->\n\n${text.markdown}\n`
  const paths = text.markdown ? [await saveIn(workspace, 'exports', `${stem}.md`, content)] : []
  for (const pdf of text.pdfs) paths.push(await saveIn(workspace, 'exports', `${stem}.pdf`, pdf))
  const size = `${sizeText(Buffer.byteLength(text.markdown))} of text, ${text.markdown.split('\n').length} lines`
  const parts = [`Saved ${size}:`, { page: [...paths, previewOf(text.markdown)].join('\n').trim() }, ...text.notes]
  return { parts, card: { file: paths[0] } }
}

function pageOf({ markdown, heading, notes }: Text, number: number, maxChars: number): StepResult {
  const pages = paginate(markdown, maxChars * 2)
  const text = pages[number - 1]
  if (text === undefined) {
    throw new BrowserError('bad-arguments', `the text has only ${pages.length} pages`, 'Start again with no cursor.')
  }
  const onward = number < pages.length ? `: cursor "${number + 1}" reads on, save writes it all.` : '.'
  const place = pages.length > 1 ? `Page ${number} of ${pages.length}${onward}` : ''
  if (number > 1) return { parts: [place, { page: text }] }
  return { parts: [...[...notes, place].filter(Boolean), { page: `${heading}\n\n${text}` }], text: markdown }
}

export const getText = definePageTool({
  name: 'get_text',
  description:
    'Read the main content, a PDF, or ref (a heading: its section) as Markdown with tables and links. save writes all of it to a file.',
  args: v.strictObject({ ref: v.optional(ref), cursor: v.optional(cursor), save: v.optional(save) }),
  effect: ({ save }) => (save ? 'file' : 'read'),
  target: targetOf,
  recorded: true,
  async run({ cursor = '1', save }, call) {
    const isDownload = cursor === DOWNLOAD_CURSOR
    const number = isDownload ? 1 : Number(cursor)
    const read = (): Promise<Text> => (isDownload ? readDownload(call) : readPage(call, Boolean(save)))
    const text = save ? await read() : await call.caller.workspace.part(Readings).get(call, read, number > 1)
    if (!save || text.pdfs.length === 0) assertNotEmpty(text)
    return save ? saveText(call, text, save) : pageOf(text, number, call.maxChars)
  },
})
