// Pages from packages that the driver's speed was not tuned on.
import { join } from 'node:path'
import { installPackages } from '../../tests/corpus/install.js'
import { expectShown, sample } from '../sample.mjs'
import { faster } from '../verdicts.mjs'

const PAGES = {
  'Gentelella dashboard': { path: '/gentelella/production/index.html', top: 'Total Users' },
  'Gentelella projects': { path: '/gentelella/production/projects.html', top: 'Pesamakini Backend UI' },
  'SB Admin 2 table': { path: '/startbootstrap-sb-admin-2/tables.html', top: 'Airi Satou' },
  'WeUI, in Chinese': { path: '/weui/dist/example/index.html', top: '基础组件' },
  'Python docs, os module': { path: '/python/library/os.html', top: 'portable way' },
}
const TOUCH = 'document.body.dataset.round = Math.random()'

export function unseenFolders() {
  const modules = installPackages('unseen', new URL('../unseen/', import.meta.url))
  return ['gentelella', 'startbootstrap-sb-admin-2', 'weui'].map((name) => [`/${name}`, join(modules, name)])
}

export const unseen = {
  title: 'Pages that we did not tune on',
  note: 'The markup is changed before each snapshot, so that we can keep nothing from the last one.',
  figures: ['ms', 'tokens'],
  async measure({ contenders, corpus, runs }) {
    const rows = []
    for (const [name, { path, top }] of Object.entries(PAGES)) {
      const open = (contender) => contender.open(corpus.url(path))
      const check = (text) => expectShown(text, top)
      const trials = {
        navigate: { run: open, check, finish: (contender) => contender.open('about:blank') },
        snapshot: {
          setUp: open,
          prepare: (contender) => contender.inspect(path, TOUCH),
          run: (contender) => contender.snapshot(),
          check,
        },
      }
      for (const [what, trial] of Object.entries(trials)) {
        const cells = await sample(contenders, runs(5), trial)
        rows.push({ label: `${name}: ${what}`, cells, verdicts: [faster(cells, 1)] })
      }
    }
    return rows
  },
}
