import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { describe, expect, test } from 'vitest'
import { refOf, refsOf } from '../support/index.js'
import { repeat, setUpStage } from './stage.js'

const stage = setUpStage()
const { open, call, hits, read, page, crossPage } = stage

const bigTable = `<label><input type="checkbox"> Only open</label><table>
  ${repeat(5000, (n) => `<tr><td>Item ${n}<td><a href="#" onclick="hit(${n}); return false">Open ${n}</a>`)}</table>`
const cursorIn = (text) => text.match(/cursor\W{1,3}([\w:.-]*\w)/)?.[1]

describe('a large page', () => {
  test.each([
    ['5,000 table rows', bigTable],
    ['one endless paragraph', `<p>${'lorem ipsum dolor '.repeat(20_000)}</p>`],
    [
      'dense Chinese text',
      repeat(800, (n) => `<p>第${n}条：甲方应于收到货物后的十五个工作日内完成验收并支付余款。</p>`),
    ],
    ['a select with 5,000 options', `<select aria-label="City">${repeat(5000, (n) => `<option>City ${n}`)}</select>`],
    [
      'a huge name, URL and title',
      `<title>${'t'.repeat(30_000)}</title><a href="/${'u'.repeat(30_000)}">${'n '.repeat(30_000)}</a>`,
    ],
    ['2,000 small controls, all in view', repeat(2000, (n) => `<a href="#${n}" style="font-size:6px">${n}</a> `)],
  ])('stays within the budget: %s', async (_, html) => {
    for (const text of [await open(html), await call('snapshot')]) {
      expect(text.length).toBeLessThan(8800)
      expect(countTokens(text)).toBeLessThanOrEqual(2500)
    }
  })

  test('says what was left out, and find reaches it', async () => {
    const text = await open(bigTable)
    expect(text).not.toContain('Item 4321')
    expect(text).toMatch(/cursor|find/)
    await call('click', { ref: refOf(await call('snapshot', { find: 'Item 4321' }), '"Open 4321"') })
    expect(await hits()).toEqual([4321])
  })

  test('can be read to the end by cursor, with no line lost', async () => {
    await open(repeat(600, (n) => `<p>Clause ${n}; of the agreement <a href="#${n}">note</a></p>`))
    const seen = new Set()
    let cursor
    do {
      const text = await call('snapshot', { cursor })
      for (const [, n] of text.matchAll(/Clause (\d+);/g)) seen.add(n)
      cursor = cursorIn(text)
    } while (cursor)
    expect(seen.size).toBe(600)
  })

  test('shows an open modal first, wherever it is in the document', async () => {
    const text = await open(`${bigTable}<dialog><p>Session expired</p><button>Renew</button></dialog>
      <script>$('dialog').showModal()</script>`)
    expect(text).toContain('Session expired')
    expect(refsOf(text, 'button "Renew"')).toHaveLength(1)
  })

  test('is not sent again after a wait or a small change', async () => {
    const box = refOf(await open(bigTable), 'checkbox "Only open"')
    expect((await call('wait', { ms: 20 })).length).toBeLessThan(400)
    const ticked = await call('click', { ref: box })
    expect(ticked).toContain('checked')
    expect(ticked.length).toBeLessThan(600)
  })
})

test('each result of a five-step form is enough to take the next step', async () => {
  let text = await open(`<main></main><script>
    const show = (n) => {
      $('main').innerHTML = n > 5 ? 'All done' : '<h2>Step ' + n + '</h2><input aria-label="Answer ' + n + '"><button>To step ' + (n + 1) + '</button>'
      if (n <= 5) $('button').onclick = () => { hit($('input').value); show(n + 1) }
    }
    show(1)</script>`)
  for (const n of [1, 2, 3, 4, 5]) {
    await call('type', { ref: refOf(text, `"Answer ${n}"`), text: `a${n}` })
    text = await call('click', { ref: refOf(text, `button "To step ${n + 1}"`) })
  }
  expect(text).toContain('All done')
  expect(await hits()).toEqual(['a1', 'a2', 'a3', 'a4', 'a5'])
})

test('an article reads as text with its links, without the menu and footer', async () => {
  await open(`<nav><a href="/">Site menu</a></nav><article><h1>Tea</h1>
    <p>Steep it for three minutes, says <a href="/guide">the guide</a>.</p></article><footer>Small print</footer>`)
  const text = await call('get_text')
  expect(text).toMatch(/three minutes, says \[the guide\]\(\S*\/guide\)/)
  expect(text).not.toMatch(/Site menu|Small print/)
})

describe('frames and shadow roots', () => {
  const form = `<p>Inner text</p><input aria-label="Code"><button onclick="hit($('input').value)">Check</button>`
  const frame = (url, style = '') => `<iframe src="${url}" width="500" height="300" style="${style}"></iframe>`
  const shadowForm = (mode) => `<div id="host"><span slot="label">Check</span></div><script>
    const shadow = (host, html) => Object.assign(host.attachShadow({ mode: '${mode}' }), { innerHTML: html })
    const outer = shadow($('#host'), '<p>Inner text</p><div><slot name="label" slot="label"></slot></div>')
    const middle = shadow(outer.querySelector('div'), '<input aria-label="Code"><div><slot name="label"></slot></div>')
    const inner = shadow(middle.querySelector('div'), '<button><slot></slot></button>')
    inner.firstChild.onclick = () => hit(middle.firstChild.value)</script>`

  test.each([
    ['a same-origin frame', () => frame(page(form))],
    ['a cross-site frame', () => frame(crossPage(form))],
    ['a frame of this site inside a cross-site one', () => frame(crossPage(frame(page(form))))],
    ['a sandboxed frame', () => `<iframe sandbox="allow-scripts" src="${page(form)}"></iframe>`],
    [
      'a srcdoc frame',
      () =>
        `<iframe srcdoc="${form.replace('hit($(', 'top.hit(document.querySelector(').replaceAll('"', '&quot;')}"></iframe>`,
    ],
    [
      'a padded cross-site frame far down',
      () => frame(crossPage(form), 'margin:2500px 90px;border:25px solid;padding:30px'),
    ],
    [
      'a scaled cross-site frame',
      () => frame(crossPage(`<div style="height:150px"></div>${form}`), 'transform:scale(.6)'),
    ],
    ['the bottom of a long cross-site frame', () => frame(crossPage(`<div style="height:2000px"></div>${form}`))],
    ['three open shadow roots with slots', () => shadowForm('open')],
    ['three closed shadow roots with slots', () => shadowForm('closed')],
    ['closed shadow roots in a cross-site frame', () => frame(crossPage(shadowForm('closed')))],
  ])('a form in %s is seen in place and works', async (_, inner) => {
    const text = await open(`<p>Before it</p>${inner()}<p>After it</p>`)
    expect(text).toMatch(/Before it.*Inner text.*After it/s)
    await call('type', { ref: refOf(text, '"Code"'), text: '北京 42' })
    await call('click', { ref: refOf(text, 'button "Check"') })
    await expect.poll(hits).toEqual(['北京 42'])
  })

  test('a frame that a click adds is in the result', async () => {
    await open(
      `<button onclick="document.body.append(Object.assign(document.createElement('iframe'), { src: '${crossPage(form)}' }))">Show</button>`,
    )
    expect(await call('click', { name: 'Show' })).toContain('button "Check"')
  })

  test('a frame that cannot be read is named, and the rest of the page is still there', async () => {
    stage.site.routes['/no-framing'] = (_req, res) => res.writeHead(200, { 'x-frame-options': 'deny' }).end('Refused')
    const text = await open(
      `<iframe title="Partner report" src="${stage.site.crossUrl('/no-framing')}"></iframe><button>Outside</button>`,
    )
    expect(text).toContain('Partner report')
    expect(text).toContain('button "Outside"')
  })
})

describe('a control with no role', () => {
  const listen = (type) => `<script>$('#it').addEventListener('${type}', () => hit('it'))</script>`

  test.each([
    ['an onclick attribute', `<div onclick="hit('it')">Blue plan</div>`],
    ['only a click listener', `<ul><li id="it">Blue plan</li><li>Other</li></ul>${listen('click')}`],
    ['only a mousedown listener', `<span id="it">Blue plan</span>${listen('mousedown')}`],
    [
      'a pointer cursor and a listener on the document',
      `<div style="cursor:pointer"><h3>Blue plan</h3><p><b>5</b> seats</p></div>
      <script>document.onclick = (event) => event.target.closest('div') && hit('it')</script>`,
    ],
    [
      'a label over a hidden checkbox',
      `<label><input type="checkbox" hidden onchange="hit('it')"><span>Blue plan</span></label>`,
    ],
    [
      'a label over a transparent radio',
      `<input id="r" type="radio" style="opacity:0;position:absolute" onchange="hit('it')">
      <label for="r" style="cursor:pointer">Blue plan</label>`,
    ],
  ])('gets exactly one ref: %s', async (_, html) => {
    const text = await open(html)
    expect(refsOf(text, '')).toHaveLength(1)
    await call('click', { ref: refOf(text, 'Blue plan') })
    expect(await hits()).toEqual(['it'])
  })

  test('keeps a button inside it apart', async () => {
    const text =
      await open(`<div style="cursor:pointer;width:200px;text-align:center" onclick="hit('card')">Blue plan<br>
      <button style="height:80px" onclick="event.stopPropagation(); hit('button')">Compare</button></div>`)
    await call('click', { ref: refOf(text, 'button "Compare"') })
    await call('click', { ref: refOf(text, 'Blue plan') })
    expect(await hits()).toEqual(['button', 'card'])
  })

  test('is not made of an app root that listens for everything', async () => {
    const text = await open(
      `<div id="it"><h1>Report</h1>${repeat(12, (n) => `<p>Paragraph ${n}</p>`)}<button>Print</button></div>${listen('click')}`,
    )
    expect(refsOf(text, '')).toHaveLength(1)
  })
})

test('hidden text is left out', async () => {
  const hiding = [
    'display:none',
    'visibility:hidden',
    'opacity:0',
    'position:absolute;left:-9999px',
    'font-size:0',
    'height:0;overflow:hidden',
  ]
  const text = await open(`<p>Shown</p>${hiding.map((style) => `<p style="${style}">canary ${style}</p>`).join('')}
    <details><summary>More</summary>canary details</details>`)
  expect(text).toContain('Shown')
  expect(text).not.toContain('canary')
})

test('a password is never shown, whether prefilled or typed', async () => {
  const results = [
    await open(
      '<input type="password" aria-label="Old" value="prefilled-Secret7"><input type="password" aria-label="New">',
    ),
    await call('type', { name: 'New', text: 'typed-Secret8' }),
    await call('snapshot'),
  ]
  expect(results.join()).not.toMatch(/Secret\d/)
  expect(await read(`$('input + input').value`)).toBe('typed-Secret8')
})

describe('scrolling', () => {
  const virtualList = (rows) => `<body style="margin:0;height:100vh;overflow:hidden"><h1>Inbox</h1>
    <div id="pane" aria-label="Messages" style="height:400px;overflow:auto;position:relative"><div style="height:${rows * 20}px"></div></div>
    <script>
      const nodes = Array.from({ length: 20 }, () => pane.appendChild(document.createElement('div')))
      const draw = () => nodes.forEach((node, index) => {
        const row = Math.floor(pane.scrollTop / 20) + index
        node.textContent = 'Message ' + (row + 1) + ';'
        node.style = 'position:absolute;height:20px;top:' + row * 20 + 'px'
      })
      pane.onscroll = () => requestAnimationFrame(draw)
      draw()</script>`

  test('finds the inner pane of a fixed page, and shows the rows that it recycled', async () => {
    await open(virtualList(10_000))
    const text = await call('scroll', { direction: 'down' })
    const top = await read('pane.scrollTop')
    expect(top).toBeGreaterThan(200)
    expect(text).toContain(`Message ${Math.floor(top / 20) + 20};`)
  })

  test('skips no row on the way, and says when the end is reached', async () => {
    const results = [await open(virtualList(70))]
    while (await read('pane.scrollTop < 1000')) results.push(await call('scroll', { direction: 'down' }))
    expect(new Set(results.join().match(/Message \d+;/g)).size).toBe(70)
    expect(results.at(-1)).toMatch(/\b(end|bottom)\b/)
  })

  test('moves only the pane that is named, also sideways', async () => {
    const pane = (name) => `<div id="${name}" aria-label="${name}" style="width:300px;height:200px;overflow:auto">
      <div style="width:2000px;height:2000px">Content</div></div>`
    const ref = refOf(await open(`${pane('upper')}${pane('lower')}<div style="height:3000px"></div>`), 'lower')
    await call('scroll', { ref, direction: 'down' })
    await call('scroll', { ref, direction: 'right' })
    expect(await read('[scrollY, upper.scrollTop, lower.scrollTop > 0, lower.scrollLeft > 0]')).toEqual([
      0,
      0,
      true,
      true,
    ])
  })

  test('waits for the rows that an endless list then loads', async () => {
    await open(`<div style="height:900px">First rows</div><script>
      addEventListener('scroll', () => fetch('/slow?ms=200&say=Later+rows').then((r) => r.text()).then((t) => document.body.append(t)), { once: true })</script>`)
    expect(await call('scroll', { direction: 'down' })).toContain('Later rows')
  })
})

test('figures keep their meaning, and cells stay under their headers', async () => {
  const text =
    await open(`<p>10<sup>3</sup> litres <span style="text-decoration:line-through">¥<b>100</b></span> ¥80</p>
    <div style="display:flex"><span>¥</span><span>12</span><span>.50</span></div>
    <div style="display:flex"><span>$</span><span>19</span><span>99</span></div>
    <table><tr><th>City<th>Shop<th>Sales<tr><td rowspan="2">Lyon<td>North<td>5<tr><td>South<td>7
    <tr><td colspan="2">Total<td>12</table>
    <p style="opacity:.01">Faint</p><p style="transform:scale(0)">Shrunk</p><p style="filter:opacity(0)">Filtered</p>
    <p style="transform:rotate(90deg);width:60px">Turned</p>`)
  for (const shown of ['10^3 litres ¥~~100~~ ¥80', '¥12.50', '| Lyon | South | 7 |', '| Total | | 12 |', 'Turned'])
    expect(text).toContain(shown)
  expect(text).not.toMatch(/1999|Faint|Shrunk|Filtered/)
})

test('a page that was only searched is not shown whole by the next action', async () => {
  await open('<p>Before</p>')
  const url = page('<p>Far above</p><p>Term</p><p>Its definition</p><input aria-label="Answer">')
  const found = await call('steps', {
    steps: [
      { tool: 'navigate', url },
      { tool: 'snapshot', find: 'definition|nothing' },
    ],
  })
  expect(found).toContain('Term\nIts definition')
  const typed = await call('type', { ref: refOf(found, '"Answer"'), text: 'yes' })
  expect(typed).toContain('= "yes"')
  expect(found + typed).not.toContain('Far above')
})
