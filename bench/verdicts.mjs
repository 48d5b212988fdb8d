// A verdict is { target, result, met }. Ratios are the best peer's figure over ours, so above 1 is in our favour.
export const OURS = 'This plugin'

export const formatNumber = (value) =>
  value.toLocaleString('en', { maximumFractionDigits: Math.abs(value) < 10 ? 1 : 0 })

export const alwaysRight = (cell) => cell?.runs > 0 && cell.right === cell.runs

/** The peer with the lowest `figure` among those that were right every time. */
export function bestPeer(cells, figure, among = Object.keys(cells)) {
  const peers = among.filter((name) => name !== OURS && alwaysRight(cells[name])).map((name) => cells[name])
  return peers.toSorted((a, b) => a[figure] - b[figure])[0]
}

export function ratioOf(cells, figure, among) {
  return alwaysRight(cells[OURS]) ? bestPeer(cells, figure, among)?.[figure] / cells[OURS][figure] : 0
}

export function atLeast(ratio, wanted, what) {
  const result = Number.isNaN(ratio) ? 'no peer was always right' : `${ratio.toFixed(ratio < 10 ? 2 : 0)}x`
  return { target: `${wanted}x ${what}`, result, met: !(ratio < wanted), ratio }
}

export const faster = (cells, wanted, among) => atLeast(ratioOf(cells, 'ms', among), wanted, 'speed')

export function atMost(value, limit, unit) {
  const result = Number.isFinite(value) ? `${formatNumber(value)} ${unit}` : 'wrong result'
  return { target: `at most ${formatNumber(limit)}`, result, met: value <= limit }
}
