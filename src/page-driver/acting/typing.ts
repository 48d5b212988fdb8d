/** Sets any kind of field as a person would, and reads back what it holds once the page has had its say. */

import { BrowserError, ignoreGone } from '../../cdp/errors.ts'
import { clip } from '../clip.ts'
import { PageElement } from '../element.ts'
import type { FieldInfo } from '../in-page/fields.ts'
import { discoverListeners } from '../seeing/discovery.ts'
import type { Action } from './action.ts'
import { focus } from './keys.ts'
import { click } from './pointer.ts'
import { compareReadBack, type ReadBack, showsOnlyTheEnd } from './read-back.ts'
import { slide } from './slider.ts'

/** Masks that want a key at a time hold short values. */
const MAX_KEYED = 64
const MAX_LISTED_OPTIONS = 60
const DATE = /^\d{4}\D\d\d?\D\d|^\d\d?\D\d\d?\D\d{4}\b/
const SEARCH = /^(q|wd|kw)$|search|query|keyword|搜索|搜一搜/i
const FORMATS: Record<string, string> = {
  date: '2027-01-31',
  time: '14:30',
  month: '2027-01',
  week: '2027-W05',
  'datetime-local': '2027-01-31T14:30',
  color: '#ff8800',
  range: '5',
}

export interface Filled {
  /** `unknown` if the page moved on before the field could be read. */
  verdict: ReadBack | 'unknown'
  holds: string
  /** The text is only a search in a list that is still open. */
  unchosen?: boolean
  /** The editor draws only the lines near the caret, so only those were compared. */
  partly?: boolean
}

/** Called before an option of a list is pressed, since that is a control of its own. Gives the option to press. */
export type Approve = (option: PageElement) => Promise<PageElement>

/** Brings the field into view. A list or calendar left open by the field before it is closed first. */
export async function aimAtField(element: PageElement): Promise<void> {
  try {
    await element.aim()
  } catch (error) {
    const covered = error instanceof BrowserError && error.code === 'target-covered'
    if (!covered || !(await element.frame.call('blurOtherField', element.id))) throw error
    await element.frame.call('nextFrame')
    await element.frame.call('nextFrame')
    await element.aim()
  }
}

export async function fill(
  action: Action,
  element: PageElement,
  text: string,
  approve: Approve,
  submits = false,
): Promise<Filled> {
  const [info] = await Promise.all([element.frame.call('fieldInfo', element.id), action.watch(element)])
  switch (info.kind) {
    case 'toggle':
      return setToggle(action, element, text, info)
    case 'select':
      return selectOption(action, element, text)
    case 'value':
      return setValue(action, element, text, info)
    case 'slider':
      return slide(action, element, text)
    case 'picker':
      return pick(action, element, text, approve)
    case 'split':
      return fillBoxes(action, element, text)
    case 'text':
      if (info.opens && !submits && isChoice(element, text))
        return searchAndChoose(action, element, text, info, approve)
      return enterText(action, element, text, info)
    case 'editor':
      return enterText(action, element, text, info)
    default: {
      const next = info.kind === 'file' ? 'Use upload.' : 'Choose a field, or click this.'
      throw new BrowserError('target-unsuitable', `${element.facts.ref} takes no text`, next, {
        pageText: element.label,
      })
    }
  }
}

async function readBack(action: Action, element: PageElement, asked: string, boxes = 1): Promise<Filled> {
  await action.settle({ typed: true })
  const { frame, id } = element
  // Resolving first follows a field that the page has rendered anew.
  const [, holds] = await Promise.all([frame.call('resolve', id), frame.call('readField', id, boxes)]).catch(() => [])
  return holds === undefined ? { verdict: 'unknown', holds: '' } : { verdict: compareReadBack(asked, holds), holds }
}

async function setToggle(action: Action, element: PageElement, text: string, { value }: FieldInfo): Promise<Filled> {
  const wanted = text.trim().toLowerCase()
  if (wanted !== 'true' && wanted !== 'false') {
    throw new BrowserError('bad-arguments', `${element.facts.ref} is either on or off`, 'Give "true" or "false".')
  }
  if (value !== wanted) await click(action, element)
  return readBack(action, element, wanted)
}

async function selectOption(action: Action, element: PageElement, text: string): Promise<Filled> {
  const result = await action.input(() => element.frame.call('selectOptions', element.id, text))
  if ('chosen' in result) return readBack(action, element, result.chosen)
  const { labels } = result
  const more = labels.length > MAX_LISTED_OPTIONS ? `\n+${labels.length - MAX_LISTED_OPTIONS} more` : ''
  const pageText =
    labels
      .slice(0, MAX_LISTED_OPTIONS)
      .map((label) => clip(label, 60))
      .join(' | ') + more
  throw new BrowserError(
    'target-not-found',
    `${element.facts.ref} has no single such option`,
    'Give one of these labels.',
    { pageText },
  )
}

async function setValue(action: Action, element: PageElement, text: string, { type }: FieldInfo): Promise<Filled> {
  const value = text.trim()
  if (await action.input(() => element.frame.call('setValue', element.id, value)))
    return readBack(action, element, value)
  throw new BrowserError(
    'bad-arguments',
    `${element.facts.ref} is a ${type} field`,
    `Give a value such as ${FORMATS[type]}.`,
  )
}

/** A field that takes no keys is opened; if it then offers exactly this text, that is pressed. */
async function pick(action: Action, element: PageElement, text: string, approve: Approve): Promise<Filled> {
  if (!(await element.frame.call('noteOptions', element.id, text))) await click(action, element)
  await action.settle()
  const filled = await chooseOffered(action, element, text, approve)
  if (filled) return filled
  // Sign-in forms keep autofill out with fields that are read-only until they are entered.
  const info = await element.frame.call('fieldInfo', element.id)
  if (info.kind === 'text' && !info.opens) return enterText(action, element, text, info)
  const seen = `${element.facts.ref} is read-only and offers no single such choice, so nothing was typed`
  throw new BrowserError('target-unsuitable', seen, 'Click your way through what it opened.')
}

/** Pressing a search box's suggestion would leave the page, and a date needs no list. */
function isChoice({ facts }: PageElement, text: string): boolean {
  const searches = facts.form?.search || [facts.name, facts.field?.name ?? ''].some((name) => SEARCH.test(name))
  return text !== '' && !searches && !DATE.test(text)
}

/** A select that takes keys only filters its list with them, and forgets them when it is left. */
async function searchAndChoose(
  action: Action,
  element: PageElement,
  text: string,
  info: FieldInfo,
  approve: Approve,
): Promise<Filled> {
  const { frame, id } = element
  await frame.call('noteOptions', id, text)
  const typed = await enterText(action, element, text, info)
  if (typed.verdict !== 'same') return typed
  const chosen = await chooseOffered(action, element, text, approve)
  return chosen ?? { ...typed, unchosen: (await frame.call('fieldInfo', id)).expanded }
}

/** Presses the one option that has just appeared with exactly this text, if there is one. */
async function chooseOffered(
  action: Action,
  element: PageElement,
  text: string,
  approve: Approve,
): Promise<Filled | undefined> {
  const { frame, id } = element
  await discoverListeners(frame)
  const { exact } = await frame.call('offeredOptions', id, text)
  const [option] = exact
  if (!option || exact.length > 1) return undefined
  await click(action, await approve(await PageElement.at(action.driver, { frame, id: option.id })))
  const filled = await readBack(action, element, text)
  // A list of tags, or a date in the page's own format, holds more than the text or other characters.
  return filled.verdict === 'different' && filled.holds !== '' && filled.holds !== element.facts.field?.value
    ? { ...filled, verdict: 'formatted' }
    : filled
}

async function fillBoxes(action: Action, element: PageElement, text: string): Promise<Filled> {
  const lengths = await element.frame.call('boxLengths', element.id)
  let rest = text.length > (lengths[0] ?? 0) ? text.replace(/[\s-]/g, '') : text
  const whole = rest
  let boxes = 0
  for (; boxes < lengths.length && (rest !== '' || boxes === 0); boxes++) {
    await focus(action, element, { box: boxes })
    await replaceByKeys(action, element, rest.slice(0, lengths[boxes]))
    rest = rest.slice(lengths[boxes])
  }
  return readBack(action, element, whole, boxes)
}

async function replaceByKeys(action: Action, element: PageElement, text: string): Promise<void> {
  if (await element.frame.call('selectContent')) await action.input((page) => page.keyboard.press('Backspace'))
  for (const character of text) await action.input((page) => page.keyboard.type(character))
}

async function enterText(action: Action, element: PageElement, given: string, info: FieldInfo): Promise<Filled> {
  // In a one-line field a line break would submit the form.
  const text = info.multiline ? given.replace(/\r\n?/g, '\n') : given.replace(/[\r\n]+$/, '').replace(/[\r\n\t]+/g, ' ')
  if (info.opens && !info.expanded) await click(action, element)
  await focus(action, element, { select: info.kind !== 'editor' })
  if (info.kind === 'editor') await selectAllInEditor(action, element)
  if (text === '') await action.input((page) => page.keyboard.press('Backspace'))
  else await insert(action, text)
  const finish = async (): Promise<Filled> => {
    // A date picker accepts or rejects its text, and puts its calendar away, only when it is left.
    if (!info.multiline && DATE.test(text)) {
      await action.settle()
      await action.input(() => element.frame.call('blur', element.id)).catch(ignoreGone)
    }
    return readBack(action, element, text)
  }
  const filled = await finish()
  if (info.kind === 'editor' && filled.verdict === 'different' && showsOnlyTheEnd(text, filled.holds))
    return { verdict: 'same', holds: filled.holds, partly: true }
  // A field that makes tags of its text empties itself, and a second try would make them twice.
  const consumed = filled.holds === '' && /[,;，；]/.test(text)
  if (filled.verdict !== 'different' || info.multiline || text.length > MAX_KEYED || consumed) return filled
  if (!(await focus(action, element).then(() => true, ignoreGone))) return filled
  await replaceByKeys(action, element, text)
  return finish()
}

/** Editors keep a selection of their own, which follows the keyboard but not always the DOM. */
async function selectAllInEditor(action: Action, { frame }: PageElement): Promise<void> {
  await frame.call('nextFrame')
  await action.input((page) => page.keyboard.press('ControlOrMeta+a'))
  await frame.call('nextFrame')
}

/** All at once, between the key events that an input method sends: pages that listen for keys then react too. */
async function insert(action: Action, text: string): Promise<void> {
  const { session } = action.driver.tab
  const key = { key: 'Process', windowsVirtualKeyCode: 229 }
  await action.input(async () => {
    await session.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', ...key })
    await session.send('Input.insertText', { text })
    await session.send('Input.dispatchKeyEvent', { type: 'keyUp', ...key })
  })
}
