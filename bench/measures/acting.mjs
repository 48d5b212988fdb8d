import { expectShown, sample } from '../sample.mjs'
import { faster } from '../verdicts.mjs'

const PEERS_THAT_WAIT = ['Playwright MCP', 'Chrome DevTools MCP']

const click = { kind: 'click' }
const CASES = [
  {
    label: 'table: click Next',
    page: 'table',
    control: { role: 'link', name: 'Next' },
    action: click,
    shows: 'Showing 11 to 20',
  },
  {
    label: 'table: type a filter',
    page: 'table',
    control: { role: 'searchbox', name: 'Search:?', after: 'default features' },
    action: { kind: 'type', text: 'Konqureror' },
    shows: 'filtered from 57',
  },
  {
    label: 'dashboard: open a menu',
    page: 'dashboard',
    control: { role: 'link|button', name: '15' },
    action: click,
    shows: 'friend requests',
  },
  {
    label: 'swagger: expand an operation',
    page: 'swagger',
    control: { role: 'button', name: '(?:GET|get) [^"]*' },
    action: click,
    shows: 'Try it out',
  },
  {
    label: 'Ant Design: open a modal',
    page: 'antd-table',
    control: { role: 'button', name: 'Edit' },
    action: click,
    shows: 'Edit SO-1001',
  },
  {
    label: 'docs: click a link within the page',
    page: 'docs',
    control: { role: 'link', name: 'Iterator Types' },
    action: click,
    shows: 'Python supports a concept of iteration',
    state: "location.hash === '#iterator-types'",
  },
  {
    label: 'docs: type in the search box',
    page: 'docs',
    control: { role: 'textbox|searchbox', name: 'Quick search' },
    action: { kind: 'type', text: 'zebra' },
    shows: 'zebra',
    state: "[...document.querySelectorAll('input')].some((input) => input.value === 'zebra')",
  },
]

export const act = {
  title: 'Click or type, to a result that shows the effect',
  note: 'The ratio is against the faster of the two peers that wait for effects. agent-browser does not wait, and the last column waits only for requests.',
  figures: ['ms', 'tokens'],
  async measure({ contenders, unsettled, corpus, runs }) {
    const rows = []
    for (const { label, page, control, action, shows, state } of CASES) {
      const url = corpus.url(page)
      const large = page === 'docs'
      const cells = await sample([...contenders, ...unsettled], runs(large ? 3 : 5), {
        prepare: async (contender) =>
          contender.locate(await contender.open(url, page === 'swagger' && { text: 'Schemas' }), control),
        run: (contender, ref) => contender.act([{ ...action, ref }]),
        async check(text, { contender }) {
          expectShown(text, shows)
          if (state && !(await contender.inspect(url, state))) throw new Error('The page did not get the action')
        },
        finish: (contender) => contender.open('about:blank'),
      })
      rows.push({ label, cells, verdicts: [faster(cells, large ? 10 : 2, PEERS_THAT_WAIT)] })
    }
    return rows
  },
}
