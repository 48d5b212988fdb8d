import { sample } from '../sample.mjs'
import { faster, OURS } from '../verdicts.mjs'
import { checkProjectForm, PROJECT_FORM, planProjectForm } from './project-form.mjs'

const SKILL = 'new-project'

export const skill = {
  title: 'A ten-step skill',
  note: 'Open a form, fill eight fields and click. Our host has no model to call. The peers are not charged for their model.',
  figures: ['ms', 'tokens', 'calls'],
  async measure({ contenders, corpus, runs }) {
    const doByHand = async (contender) => contender.act(await planProjectForm(contender, corpus.url(PROJECT_FORM)))
    const cells = await sample(contenders, runs(5), {
      async setUp(contender) {
        if (contender.name !== OURS) return
        await doByHand(contender)
        await contender.call('save_skill', { name: SKILL, description: 'Create a project', steps: 'Fill the form.' })
      },
      prepare: (contender) => contender.open('about:blank'),
      run: (contender) =>
        contender.name === OURS ? contender.call('run_skill', { name: SKILL }) : doByHand(contender),
      check: (_, { contender }) => checkProjectForm(contender),
    })
    return [{ label: 'against Playwright MCP', cells, verdicts: [faster(cells, 2, ['Playwright MCP'])] }]
  },
}
