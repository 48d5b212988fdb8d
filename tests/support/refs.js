/** The refs of the controls that a tool's text lists as `line`, such as 'button "Save"' or a pattern, in order. */
export function refsOf(text, line) {
  const refs = []
  for (const [, before, ref] of text.matchAll(/(.*?)\[(e\d+)\]/g)) {
    if (line instanceof RegExp ? line.test(before) : before.includes(line)) refs.push(ref)
  }
  return [...new Set(refs)]
}

/** The ref of the one control that is listed as `line`. */
export function refOf(text, line) {
  const refs = refsOf(text, line)
  if (refs.length !== 1) throw new Error(`Expected one ${line}, found ${refs.length} in:\n${text}`)
  return refs[0]
}
