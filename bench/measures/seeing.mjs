import { expectShown, geometricMean, sample } from '../sample.mjs'
import { atLeast, atMost, faster, OURS, ratioOf } from '../verdicts.mjs'

/** `top` is on the first screen; `rest` is a text from the middle and one from the end. */
export const PAGES = {
  todo: { elements: 66, top: 'What needs to be done?', rest: ['Double-click to edit a todo', 'Part of'] },
  form: { elements: 950, top: 'Email address', rest: ['Input with success', 'All rights reserved'] },
  table: { elements: 813, top: 'Firefox 1.0', rest: ['DataTable with default features', 'All rights reserved'] },
  dashboard: { elements: 1144, top: 'New Orders', rest: ['Make the theme responsive', 'All rights reserved'] },
  swagger: { elements: 1443, top: 'Legacy API', rest: ['Get changelogs', 'Schemas'] },
  docs: { elements: 17270, top: 'Truth Value Testing', rest: ['removeprefix', 'Please donate'] },
}

const labelOf = (name) => `${name} (${PAGES[name].elements.toLocaleString('en')} elements)`

/** One row for each page, loaded once and then read again and again. */
async function onLoadedPages({ contenders, corpus, runs }, trialFor, verdictsFor) {
  const rows = []
  for (const [name, page] of Object.entries(PAGES)) {
    const setUp = (contender) => contender.open(corpus.url(name), { text: page.rest[1] })
    const cells = await sample(contenders, runs(name === 'docs' ? 3 : 7), { setUp, ...trialFor(page) })
    rows.push({ label: labelOf(name), cells, verdicts: verdictsFor(cells, name) })
  }
  return rows
}

export const snapshot = {
  title: 'Default snapshot',
  figures: ['ms', 'tokens'],
  measure: (context) =>
    onLoadedPages(
      context,
      ({ top }) => ({ run: (contender) => contender.snapshot(), check: (text) => expectShown(text, top) }),
      (cells, name) => [
        ...(PAGES[name].elements >= 800 ? [faster(cells, name === 'docs' ? 10 : 3)] : []),
        atMost(cells[OURS].tokens, 2500, 'tokens'),
      ],
    ),
}

export const read = {
  title: 'Reading a whole page, text and controls',
  figures: ['ms', 'tokens', 'calls'],
  async measure(context) {
    const rows = await onLoadedPages(
      context,
      ({ top, rest }) => ({
        run: (contender) => contender.readAll(),
        check: (text) => expectShown(text, top, ...rest),
      }),
      () => [],
    )
    const mean = (figure) => geometricMean(rows.map(({ cells }) => ratioOf(cells, figure)))
    const verdicts = [atLeast(mean('ms'), 3, 'speed'), atLeast(mean('tokens'), 2, 'fewer tokens')]
    return [...rows, { label: 'geometric mean', cells: {}, verdicts }]
  },
}

export const navigate = {
  title: 'Navigate and observe',
  figures: ['ms', 'tokens', 'calls'],
  async measure({ contenders, corpus, runs }) {
    const rows = []
    for (const [name, { top }] of Object.entries(PAGES)) {
      const cells = await sample(contenders, runs(name === 'docs' ? 3 : 5), {
        run: (contender) => contender.open(corpus.url(name), name === 'swagger' && { text: 'Schemas' }),
        check: (text) => expectShown(text, top),
        finish: (contender) => contender.open('about:blank'),
      })
      rows.push({ label: labelOf(name), cells, verdicts: [faster(cells, name === 'docs' ? 2 : 1)] })
    }
    return rows
  },
}
