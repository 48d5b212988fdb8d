import Sortable from 'sortablejs'

const column = (title, cards) =>
  `<section><h2>${title}</h2><ul id="${title}">${cards.map((card) => `<li>${card}</li>`).join('')}</ul></section>`
document.getElementById('app').innerHTML = `<style>
  section { float: left; width: 260px; margin-right: 24px }
  ul { min-height: 200px; padding: 8px; background: #eee; list-style: none }
  li { margin: 6px 0; padding: 12px; background: white; cursor: move }
</style><h1>Board</h1>${column('Backlog', ['Write spec', 'Fix login', 'Update logo'])}${column('Done', ['Plan sprint'])}`

const lists = [...document.querySelectorAll('ul')]
const board = () =>
  Object.fromEntries(lists.map((list) => [list.id, [...list.children].map((card) => card.textContent)]))
for (const list of lists) Sortable.create(list, { group: 'board', animation: 150, onEnd: () => post('board', board()) })
