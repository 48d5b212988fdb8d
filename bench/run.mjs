// `npm run bench`: see docs/performance.md.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { parseArgs } from 'node:util'
import { PYTHON_DOCS, startCorpus } from '../tests/corpus/index.js'
import { cleanUp, onCleanUp } from '../tests/support/cleanup.js'
import { describeMachine, formatSection, writeIntoDocs, wrongResults } from './report.mjs'

const { values: options } = parseArgs({
  options: {
    only: { type: 'string' },
    runs: { type: 'string' },
    peers: { type: 'boolean', default: true },
    wide: { type: 'boolean' },
    write: { type: 'boolean' },
  },
  allowNegative: true,
})
const part = options.wide ? 'wide' : 'beside-peers'
const { measures, routes, folders, setUp } = await import(`./${part}.mjs`)
const chosen = options.only?.split(',') ?? Object.keys(measures)

function refuse(message) {
  console.error(message)
  process.exit(2)
}

if (!chosen.every((name) => name in measures)) refuse(`--only takes some of: ${Object.keys(measures).join(',')}`)
if (options.runs && !/^[1-9]\d*$/.test(options.runs)) refuse('--runs takes a whole number, 1 or more')
if (options.write && (options.only || !options.peers))
  refuse('--write replaces all the tables, so it needs a whole run')
if (!existsSync(PYTHON_DOCS)) refuse(`The largest page comes from ${PYTHON_DOCS}: install Debian's python3.11-doc`)

await import('../scripts/build.mjs')
mkdirSync('.local', { recursive: true })
const command = `npm run bench${options.wide ? ' -- --wide' : ''}`
const report = { command, machine: describeMachine(), sections: [] }
// Our Chrome and agent-browser's daemon would outlive an interrupted run.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => cleanUp().finally(() => process.exit(1)))
try {
  const corpus = await startCorpus(routes, folders)
  onCleanUp(corpus.close)
  const runs = (usual) => Number(options.runs ?? usual)
  const context = { corpus, runs, ...(await setUp({ onCleanUp, corpus, peers: options.peers })) }
  for (const name of chosen) {
    const { measure, ...heading } = measures[name]
    const began = performance.now()
    const section = { name, ...heading, rows: await measure(context) }
    report.sections.push(section)
    writeFileSync(`.local/bench-${part}.json`, JSON.stringify(report, null, 2))
    console.log(`${formatSection(section)}\n`)
    for (const reason of wrongResults(section)) console.error(`wrong: ${reason}`)
    console.error(`(${name} took ${Math.round((performance.now() - began) / 1000)} s)\n`)
  }
  if (options.write) writeIntoDocs(part, report)
} finally {
  await cleanUp()
}
