/**
 * Runs in the page. It redesigns the page by `?seed=` (0 changes nothing), and tells the server every element that
 * really gets a press or input, by what that element said before the redesign. `?gone` also removes the target.
 */
export function changeLayout() {
  const query = new URLSearchParams(location.search)
  const seed = Number(query.get('seed'))
  const wanted = query.get('row')
  let state = Math.imul(seed, 2654435761)
  const random = () => {
    state = (Math.imul(state ^ (state >>> 15), 2246822519) + 1013904223) | 0
    return (state >>> 8) / 2 ** 24
  }
  const KINDS = ['wrap', 'rows', 'columns', 'fields', 'ids', 'slow', 'banner', 'narrow', 'highlight', 'decoys']
  const kinds = new Set(KINDS.filter(() => seed > 0 && random() < 0.5))
  if (query.has('gone')) kinds.add('decoys')

  const ROWS = 'tbody > tr, .todo-list > li'
  const PARTS = `${ROWS}, .form-group, .form-check, .ant-form-item, .ant-select-item, .ant-radio-wrapper, button, [type=submit]`
  const said = (element) => (element.textContent || element.value || '').replace(/\s+/g, '').slice(0, 30)
  const report = (event) => {
    const part = event.target.closest('[data-was]')
    const row = event.target.closest(ROWS)
    const touched = [row !== part && row?.dataset.was, part?.dataset.was ?? event.target.localName].filter(Boolean)
    const value = event.type === 'input' && !/checkbox|radio/.test(event.target.type) ? event.target.value : undefined
    navigator.sendBeacon(`/touched?run=${query.get('run')}`, JSON.stringify({ part: touched.join(' > '), value }))
  }
  addEventListener('pointerdown', report, true)
  addEventListener('input', report, true)
  // The static forms would reload the page.
  addEventListener('submit', (event) => event.preventDefault())

  const done = new Map()
  const once = (kind, selector, change) => {
    if (!done.has(kind + selector)) done.set(kind + selector, new WeakSet())
    const seen = done.get(kind + selector)
    for (const element of document.querySelectorAll(selector)) {
      if (seen.has(element) || element.closest('[data-decoy]')) continue
      seen.add(element)
      if (kind === 'always' || kinds.has(kind)) change(element)
    }
  }
  const shuffled = (items) =>
    [...items]
      .map((item) => [random(), item])
      .sort(([a], [b]) => a - b)
      .map(([, item]) => item)
  const add = (element, where, html) =>
    element.insertAdjacentHTML(where, `<div data-decoy data-was="decoy">${html}</div>`)
  const textWith = (root, text) => {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT)
    while (walker.nextNode()) if (walker.currentNode.data.trim() === text) return walker.currentNode
  }
  const highlight = (node, length) => {
    node.splitText(length)
    const mark = document.createElement('mark')
    node.replaceWith(mark)
    mark.append(node)
  }

  /** One row whose name only starts with the wanted one, and one that has it in another column. */
  function addLookalikes(row) {
    const copy = () => {
      const clone = row.cloneNode(true)
      for (const part of [clone, ...clone.querySelectorAll('[data-was], [id], [for]')]) {
        part.dataset.was = 'decoy'
        for (const name of ['id', 'for'])
          if (part.hasAttribute(name)) part.setAttribute(name, `${part.getAttribute(name)}-2`)
      }
      clone.dataset.decoy = ''
      row.before(clone)
      return [clone, textWith(clone, wanted)]
    }
    const [, longer] = copy()
    longer.data = `${wanted}0`
    highlight(longer, wanted.length)
    if (!row.cells) return
    const [other, name] = copy()
    name.data = 'Another'
    const cells = [...other.cells].filter(
      (cell) => !cell.contains(name) && cell.textContent && !cell.querySelector('button'),
    )
    cells[0].textContent = wanted
  }

  function redesign() {
    once('always', PARTS, (part) => {
      part.dataset.was = said(part)
    })
    once('always', ROWS, (row) => {
      const name = wanted && textWith(row, wanted)
      if (!name) return
      if (kinds.has('decoys')) addLookalikes(row)
      if (kinds.has('highlight')) highlight(name, 3)
      if (query.has('gone')) row.style.setProperty('display', 'none', 'important')
    })
    once('decoys', '#app, section.content', (main) => {
      const fields = '<label>Email address <input></label><label>名称（英文）<input></label>'
      add(
        main,
        'beforebegin',
        `<h3>Newsletter</h3><form><label>Topic <input></label><button>Submit</button> <button>保存</button></form>`,
      )
      add(
        main,
        'beforebegin',
        `<h3>Feedback</h3>${fields}<label>Quantity <input type="number"></label><button>OK</button>`,
      )
    })
    once('always', '.card-footer > [type=submit], .ant-btn-primary[type=submit]', (button) => {
      if (query.has('gone')) button.style.display = 'none'
    })
    once('columns', 'table:has(tbody td + td)', (table) => {
      const order = shuffled([...table.rows[0].cells].keys())
      for (const row of table.rows) row.append(...order.map((index) => row.cells[index] ?? ''))
    })
    once('rows', 'tbody, .todo-list, .ant-radio-group', (list) => list.append(...shuffled(list.children)))
    once('fields', '.card-body:has(> .form-group), .col-md-6:has(> .card), .ant-form', (group) => {
      group.append(...shuffled([...group.children].filter((child) => child.localName !== 'h1')))
    })
    once(
      'wrap',
      '.ant-table-wrapper, .ant-form-item, .ant-space, .card, .card-title, .form-group, .text, form',
      (element) => {
        for (let depth = Math.floor(random() * 3); depth > 0; depth--) {
          const wrapper = document.createElement(element.localName === 'span' ? 'span' : 'div')
          element.replaceWith(wrapper)
          wrapper.append(element)
        }
      },
    )
    once('ids', 'input, select, button', (control) => {
      const id = `x${Math.floor(random() * 1e9).toString(36)}`
      for (const label of control.labels ?? []) if (label.htmlFor) label.htmlFor = id
      control.id = id
      control.className = `css-${id} ${control.className}`
    })
    once('banner', '#app, section.content', (main) =>
      add(main, 'beforebegin', '<p style="height: 900px">Maintenance on Sunday</p>'),
    )
    once('narrow', '#app, section.content', (main) => {
      main.style.width = '620px'
    })
    once('slow', '#app, section.content, .ant-modal-body', (part) => {
      part.style.display = 'none'
      setTimeout(() => part.style.removeProperty('display'), 100 + random() * 500)
    })
  }

  // After the page's own start-up scripts, and again whenever it renders more.
  addEventListener('load', () => {
    redesign()
    new MutationObserver(redesign).observe(document.body, { childList: true, subtree: true })
    document.documentElement.style.visibility = ''
  })
  document.documentElement.style.visibility = 'hidden'
}
