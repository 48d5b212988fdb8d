import { deepEqual } from 'node:assert/strict'

export const PROJECT_FORM = '/admin-lte/pages/examples/project-add.html'

const VALUES = {
  'Project Name': 'Harbour bridge',
  'Project Description': 'Repaint both towers',
  Status: 'On Hold',
  'Client Company': 'Port authority',
  'Project Leader': 'Works department',
  'Estimated budget': '52000',
  'Total amount spent': '1800',
  'Estimated project duration': '14',
}
const BUTTON = 'Create new Project'

/** Opens the form and gives the nine actions that fill and send it. */
export async function planProjectForm(contender, url) {
  const seen = await contender.ensure(await contender.open(url), [...Object.keys(VALUES), BUTTON], { controls: true })
  const actions = []
  for (const [name, text] of Object.entries(VALUES)) {
    const ref = await contender.locate(seen, { role: 'textbox|combobox|spinbutton|select', name })
    actions.push({ kind: name === 'Status' ? 'select' : 'type', ref, text })
  }
  return [...actions, { kind: 'click', ref: await contender.locate(seen, { role: 'button', name: BUTTON }) }]
}

/** The page has no server behind it, so the click shows only as the button's focus. */
export async function checkProjectForm(contender) {
  const values =
    "[...document.querySelectorAll('.content label'), 0].map((label) => (label.control ?? document.activeElement).value)"
  deepEqual(await contender.inspect(PROJECT_FORM, values), [...Object.values(VALUES), BUTTON])
}
