// The scripted model knows a task's words but not its pages: it uses a control only after a result has shown it.
import { deepEqual, equal } from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { attempt, expectShown, summarise } from '../sample.mjs'
import { alwaysRight, atLeast, atMost, bestPeer, OURS, ratioOf } from '../verdicts.mjs'
import { checkProjectForm, PROJECT_FORM, planProjectForm } from './project-form.mjs'

const click = (ref) => ({ kind: 'click', ref })

const fillForm = (corpus) => ({
  run: async (contender) => contender.act(await planProjectForm(contender, corpus.url(PROJECT_FORM))),
  check: (_, { contender }) => checkProjectForm(contender),
})

const editRow = (corpus) => ({
  prepare: () => corpus.received.splice(0),
  async run(contender) {
    let seen = await contender.open(corpus.url('antd-table'))
    const next = await contender.locate(seen, { role: 'button', name: 'right|Next Page' })
    for (const first of ['SO-1011', 'SO-1021']) {
      seen = await contender.ensure(await contender.act([click(next)], { text: first }), [first], { controls: true })
    }
    const edit = await contender.locate(seen, { role: 'button', name: 'Edit', after: 'SO-1027' })
    seen = await contender.ensure(await contender.act([click(edit)], { text: 'Edit SO-1027' }), ['Quantity', 'OK'], {
      controls: true,
    })
    const quantity = await contender.locate(seen, { role: 'spinbutton', name: 'Quantity' })
    const ok = await contender.locate(seen, { role: 'button', name: 'OK' })
    const saved = 'Saved SO-1027'
    return contender.ensure(
      await contender.act([{ kind: 'type', ref: quantity, text: '12' }, click(ok)], { text: saved }),
      [saved],
    )
  },
  check(text) {
    expectShown(text, 'Saved SO-1027')
    deepEqual(corpus.last('order'), { id: 'SO-1027', customer: 'Stark', quantity: 12 })
  },
})

const findFact = (corpus) => ({
  run: async (contender) => contender.ensure(await contender.open(corpus.url('docs')), ['population count']),
  check: (text) => expectShown(text, 'population count', /bit\\?_count/),
})

const CONTACT_FORM = '/admin-lte/pages/examples/contact-us.html'

const copyAcrossTabs = (corpus) => ({
  async run(contender) {
    const field = { role: 'textbox', name: 'Subject' }
    const firstRef = await contender.locate(await contender.open(corpus.url(CONTACT_FORM)), field)
    const invoice = await contender.openTab(corpus.url('/admin-lte/pages/examples/invoice.html'))
    const orderId = /Order ID:[\s\S]{0,80}?\b([A-Z\d]{6})\b/.exec(await contender.ensure(invoice, ['Order ID']))?.[1]
    const ref = contender.refIn(await contender.closeTab(), field) ?? firstRef
    return contender.act([{ kind: 'type', ref, text: `About ${orderId}` }])
  },
  check: async (_, { contender }) => equal(await contender.inspect(CONTACT_FORM, 'inputSubject.value'), 'About 4F3S8J'),
})

const exportList = (corpus) => ({
  async run(contender) {
    await contender.ensure(await contender.open(corpus.url('/python/py-modindex.html')), [
      'Abstract base classes according',
    ])
    return contender.saveText()
  },
  check: (path) =>
    expectShown(readFileSync(path, 'utf8'), 'Abstract base classes according', 'mailbox', 'IANA time zone support'),
})

const TASKS = {
  'fill a form of eight fields': fillForm,
  'find a row on page 3 of a table and edit it': editRow,
  'find a fact in long docs': findFact,
  'copy a value from a second tab into a form': copyAcrossTabs,
  'export a long list to a file': exportList,
}

/** Tokens and calls do not vary, so each route runs once, and the cheapest right one stands for its tool. */
async function cheapestRoute(contender, trial) {
  const cells = []
  for (const route of contender.routes) {
    contender.route = route
    cells.push({ ...summarise([await attempt(contender, trial)]), route })
  }
  contender.route = 'default'
  await contender.open('about:blank')
  const [cheapest = cells[0]] = cells.filter(alwaysRight).toSorted((a, b) => a.tokens - b.tokens)
  return { ...cheapest, routes: cells }
}

export const tasks = {
  title: 'Whole tasks',
  note: 'Each peer takes the route that costs it the fewest tokens. Calls are compared with the peer that used the fewest tokens.',
  figures: ['tokens', 'calls', 'ms'],
  async measure({ contenders, corpus }) {
    const rows = []
    for (const [label, task] of Object.entries(TASKS)) {
      const cells = {}
      for (const contender of contenders) cells[contender.name] = await cheapestRoute(contender, task(corpus))
      const fewerTokens = atLeast(ratioOf(cells, 'tokens'), 2, 'fewer tokens')
      const noMoreCalls = atMost(cells[OURS].calls, bestPeer(cells, 'tokens')?.calls ?? Infinity, 'calls')
      rows.push({ label, cells, verdicts: [fewerTokens, noMoreCalls] })
    }
    return rows
  },
}
