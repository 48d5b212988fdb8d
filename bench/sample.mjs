import { setTimeout as sleep } from 'node:timers/promises'
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'

export const tokensOf = (text) => countTokens(text, { disallowedSpecial: new Set() })

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b)
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2
}

export const geometricMean = (values) => values.reduce((product, value) => product * value ** (1 / values.length), 1)

/** Throws unless `text` shows each string or pattern. */
export function expectShown(text, ...expected) {
  const missing = expected.find((item) => (item instanceof RegExp ? !item.test(text) : !text.includes(item)))
  if (missing) throw new Error(`The result lacks ${missing}`)
}

/** Lets the last contender's browser finish painting and collecting before the next one is timed. */
const PAUSE_MS = 60

/** A failure around the attempts shows in their results, and must not cost the rest of the run. */
const warn = (error) => console.error(`untimed step failed: ${error.message}`)

/** One timed `run`. `prepare`, `check` and `finish` are not timed; `check` throws for a wrong result, and may add figures. */
export async function attempt(contender, trial, round = 0) {
  try {
    const prepared = await trial.prepare?.(contender, round)
    await sleep(PAUSE_MS)
    contender.transcript = []
    const start = performance.now()
    const result = await trial.run(contender, prepared, round)
    const ms = performance.now() - start
    const endedAt = Date.now()
    const { transcript } = contender
    contender.transcript = []
    const figures = await trial.check(result, { contender, round, endedAt, transcript })
    return { ms, calls: transcript.length, tokens: tokensOf(transcript.join('\n')), ...figures }
  } catch (error) {
    return { error: error.message.slice(0, 300) }
  } finally {
    await trial.finish?.(contender)?.catch(warn)
  }
}

/** The medians of the right attempts, how many those were, and the attempts themselves. */
export function summarise(attempts) {
  const right = attempts.filter(({ error }) => !error)
  const medians = Object.keys(right[0] ?? {}).map((key) => [key, median(right.map((one) => one[key]))])
  return { ...Object.fromEntries(medians), right: right.length, runs: attempts.length, attempts }
}

/** Runs a trial `runs` times for each contender, interleaved, with a different one going first each round. */
export async function sample(contenders, runs, trial) {
  const attempts = new Map(contenders.map((contender) => [contender, []]))
  for (const contender of contenders) await trial.setUp?.(contender).catch(warn)
  for (let round = 0; round < runs; round++) {
    for (const index of contenders.keys()) {
      const contender = contenders[(index + round) % contenders.length]
      attempts.get(contender).push(await attempt(contender, trial, round))
    }
  }
  return Object.fromEntries(contenders.map((contender) => [contender.name, summarise(attempts.get(contender))]))
}
