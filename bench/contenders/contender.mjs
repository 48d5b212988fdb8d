import { evaluateInTab } from '../chromium.mjs'

/**
 * One browser tool as a scripted model uses it. A subclass gives these, each in as few calls as its tool allows,
 * and each resolving with the text that the model would then have:
 *
 * - `open(url)`, `openTab(url)`, `closeTab()`: go there, or back to the first tab, and observe
 * - `snapshot()`: the default view; `readAll()`: every text and control; `search(words, { controls })`: a look for them
 * - `act(actions, awaited?)`: run `{ kind: 'click' | 'type' | 'select', ref, text, submit }` items and observe
 * - `saveText()`: write the page to a file, and resolve with its path
 * - `definitions()`: what the model must hold in context to use the tool
 * - `refPattern(role, name)`: a regular expression's source that captures the ref of such a control
 */
export class Contender {
  /** Ways to use the tool that trade calls against tokens. Tasks try each; everything else uses the first. */
  routes = ['default']
  route = 'default'
  /** What the model wrote and read, one entry for each call. */
  transcript = []

  record(input, output) {
    this.transcript.push(`${JSON.stringify(input)}\n${output}`)
    return output
  }

  /** `role` and `name` are regular expression sources. `after` is text that comes before the control. */
  refIn(text, { role = '\\w+', name, after = '' }) {
    const start = text.indexOf(after)
    if (start < 0) return undefined
    // Icon fonts put private-use characters into accessible names.
    const padding = '[\\s\\uE000-\\uF8FF]*'
    return new RegExp(this.refPattern(`(?:${role})`, `${padding}(?:${name})${padding}`)).exec(text.slice(start))?.[1]
  }

  /** The ref of a control: from `seen` if it is there, else from one more call. */
  async locate(seen, control) {
    const ref =
      this.refIn(seen, control) ??
      this.refIn(await this.search([control.after, control.name].filter(Boolean), { controls: true }), control)
    if (!ref) throw new Error(`${this.name} shows no ${JSON.stringify(control)}`)
    return ref
  }

  /** `seen` if it shows all of `words`, else a search for them. */
  async ensure(seen, words, options) {
    return words.every((word) => seen.includes(word)) ? seen : this.search(words, options)
  }

  inspect(urlPart, expression) {
    return evaluateInTab(this.port, urlPart, expression)
  }
}

/** Splits actions into clicks, each alone, and runs of fields that one form call can fill. */
export function groupFields(actions) {
  const isField = (action) => action && action.kind !== 'click' && !action.submit
  const groups = []
  for (const action of actions) {
    if (isField(action) && isField(groups.at(-1)?.[0])) groups.at(-1).push(action)
    else groups.push([action])
  }
  return groups
}
