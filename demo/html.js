class Markup {
  constructor(text) {
    this.text = text
  }
}

function render(value) {
  if (value instanceof Markup) return value.text
  if (Array.isArray(value)) return value.map(render).join('')
  if (value === undefined || value === false) return ''
  return String(value).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)
}

/** A template tag that escapes every value but its own results. */
export function html(strings, ...values) {
  return new Markup(strings.map((string, index) => string + render(values[index])).join(''))
}
