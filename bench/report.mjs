import { execFileSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { cpus, loadavg, platform, totalmem } from 'node:os'
import { chromePath } from '../tests/support/chrome.js'
import { formatNumber } from './verdicts.mjs'

const UNITS = { fps: 'fps', frames: 'frames', ms: 'ms', lateMs: 'ms', tokens: 'tok', calls: 'calls' }
const readJson = (path) => JSON.parse(readFileSync(new URL(path, import.meta.url), 'utf8'))
const tableRow = (cells) => `| ${cells.join(' | ')} |`

export function describeMachine() {
  const { '@modelcontextprotocol/sdk': _client, ...peers } = readJson('package.json').dependencies
  const browser = execFileSync(chromePath(), ['--version'], { encoding: 'utf8', stdio: 'pipe' })
  return {
    date: new Date().toISOString().slice(0, 10),
    hardware: `${cpus().length} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, ${platform()}`,
    loadAtStart: loadavg()[0],
    versions: [
      `dsh-workspace-browser ${readJson('../package.json').version}`,
      ...Object.entries(peers).map((peer) => peer.join(' ')),
      /^\D+[\d.]+/.exec(browser)[0],
      `Node ${process.versions.node}`,
    ],
  }
}

function formatCell(cell, figures) {
  if (!cell) return ''
  if (cell.right === 0) return 'wrong'
  const shown = figures
    .filter((figure) => figure in cell)
    .map((figure) => `${formatNumber(cell[figure])} ${UNITS[figure]}`.replace(/^1 calls/, '1 call'))
  return shown.join(', ') + (cell.right < cell.runs ? ` (${cell.right} of ${cell.runs} right)` : '')
}

const formatVerdict = ({ target, result, met }) => (met ? `${result} (${target})` : `**${result}** (missed: ${target})`)

export function formatSection({ title, note, figures, rows }) {
  const columns = [...new Set(rows.flatMap(({ cells }) => Object.keys(cells)))]
  const judged = rows.some(({ verdicts }) => verdicts)
  const head = ['', ...columns, ...(judged ? ['Result (target)'] : [])]
  const lines = rows.map(({ label, cells, verdicts }) => [
    label,
    ...columns.map((column) => formatCell(cells[column], figures)),
    ...(judged ? [verdicts.map(formatVerdict).join('; ')] : []),
  ])
  const table = [head, head.map(() => '---'), ...lines].map(tableRow).join('\n')
  return [`### ${title}`, note, table].filter(Boolean).join('\n\n')
}

/** Each distinct reason why a result was judged wrong. */
export function wrongResults({ rows }) {
  const reasons = rows.flatMap(({ label, cells }) =>
    Object.entries(cells).flatMap(([column, cell]) =>
      (cell.attempts ?? []).filter(({ error }) => error).map(({ error }) => `${label}, ${column}: ${error}`),
    ),
  )
  return [...new Set(reasons)]
}

const TIE = 1.1

function formatShortfalls(sections) {
  const lines = sections.flatMap(({ title, rows }) =>
    rows.flatMap(({ label, verdicts = [] }) =>
      verdicts
        .filter(({ met, ratio }) => !met || ratio < TIE)
        .map(({ target, result, ratio }) => {
          const standing = ratio < 1 / TIE ? 'loses' : ratio < TIE ? 'ties' : 'misses the target'
          return tableRow([`${title}: ${label}`, target, result, standing])
        }),
    ),
  )
  if (lines.length === 0) return []
  const head = ['| Row | Target | Result | |', '| --- | --- | --- | --- |']
  return ['### Where we lose, tie or miss a target', [...head, ...lines].join('\n')]
}

export function formatReport({ command, machine, sections }) {
  const { date, hardware, loadAtStart, versions } = machine
  const intro = `Measured with \`${command}\` on ${date}: ${hardware}, load ${loadAtStart.toFixed(1)} at the start.`
  return [`${intro}\n${versions.join(', ')}.`, ...formatShortfalls(sections), ...sections.map(formatSection)].join(
    '\n\n',
  )
}

/** Replaces what stands between `<!-- part -->` and `<!-- /part -->` in docs/performance.md. */
export function writeIntoDocs(part, report) {
  const page = new URL('../docs/performance.md', import.meta.url)
  const block = new RegExp(`(?<=<!-- ${part} -->).*(?=<!-- /${part} -->)`, 's')
  writeFileSync(
    page,
    readFileSync(page, 'utf8').replace(block, () => `\n\n${formatReport(report)}\n\n`),
  )
}
