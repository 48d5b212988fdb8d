import { describe, expect, test } from 'vitest'
import { refOf, refsOf, sessionOn } from '../support/index.js'
import { repeat, setUpStage } from './stage.js'

const stage = setUpStage()
const { open, call, fail, attempt, hits, read, page, crossPage } = stage

const button = (name, style = '') =>
  `<button style="${style}" onclick="hit(event.isTrusted && '${name}')">${name}</button>`
const gap = (height) => `<div style="height:${height}px"></div>`
const banner = `<div style="position:fixed;inset:0;background:#0008" onclick="hit('banner')">We use cookies</div>`

describe('a click reaches', () => {
  test.each([
    ['a control 3,000 px down', gap(3000) + button('Go')],
    ['one on a page that scrolls smoothly', `<style>html{scroll-behavior:smooth}</style>${gap(3000)}${button('Go')}`],
    ['one far to the right', button('Go', 'margin-left:4000px')],
    [
      'one deep in two nested panes',
      `<div style="height:200px;overflow:auto">${gap(900)}<div style="height:100px;overflow:auto">${gap(900)}${button('Go')}</div></div>`,
    ],
    [
      'one that lies under a sticky header until scrolled',
      `<div style="position:fixed;inset:0 0 auto;height:120px;background:#eee" onclick="hit('header')"></div>
      ${gap(1000)}${button('Go')}${gap(2000)}<script>scrollTo(0, 980)</script>`,
    ],
    [
      'a link that wraps, whose box has other text in the middle',
      `<p style="width:20ch;font:16px/3 monospace">aaaaaaaaaaaaaaaaa <a href="#" onclick="hit('Go')">Go on</a> bbbbbbbbbbbbbbb</p>`,
    ],
    [
      'one whose middle is covered but whose edge is free',
      `${button('Go', 'width:300px;height:60px')}<div style="position:absolute;top:0;left:110px;width:100px;height:90px" onclick="hit('cover')"></div>`,
    ],
    [
      'one under a layer that lets clicks through',
      `${button('Go')}<div style="position:fixed;inset:0;pointer-events:none">Watermark</div>`,
    ],
    ['one taller than the window', button('Go', 'height:4000px')],
    [
      'a checkbox that its own label covers',
      `<input id="c" type="checkbox" onchange="hit('Go')"><label for="c" style="position:absolute;left:0;top:0;padding:20px;background:#eee">Go</label>`,
    ],
  ])('%s', async (_, html) => {
    await call('click', { ref: refOf(await open(html), '"Go') })
    expect(await hits()).toEqual(['Go'])
  })

  test('a control that is still sliding in, and not its neighbour', async () => {
    const ref = refOf(await open(`<div id="drawer">${button('Go')}${button('Other', 'width:600px')}</div>`), '"Go"')
    await read(`void drawer.animate({ translate: ['900px', '0'] }, 900)`)
    await call('click', { ref })
    expect(await hits()).toEqual(['Go'])
  })

  test('a canvas by coordinates, with the button, count and modifiers asked for', async () => {
    await open(`<body style="margin:0"><canvas width="400" height="300" oncontextmenu="hit('menu'); return false"
      ondblclick="hit([event.offsetX, event.offsetY, event.shiftKey].join())"></canvas>`)
    await call('click', { x: 120, y: 80, count: 2, modifiers: ['Shift'] })
    await call('click', { x: 10, y: 10, button: 'right' })
    expect(await hits()).toEqual(['120,80,true', 'menu'])
  })
})

describe('a click is refused, with the cause, on', () => {
  test.each([
    ['a button under a banner', () => button('Go'), banner, /^target-covered:.*We use cookies/s],
    [
      'a button under a transparent layer',
      () => button('Go'),
      `<div style="position:fixed;inset:0" onclick="hit('layer')"></div>`,
      /^target-covered:/,
    ],
    [
      'a button in a cross-site frame under a banner',
      () => `<iframe src="${crossPage(button('Go'))}"></iframe>`,
      banner,
      /^target-covered:.*We use cookies/s,
    ],
    ['a disabled button', () => '<button disabled>Go</button>', '', /^target-disabled:/],
    ['a button in a disabled fieldset', () => `<fieldset disabled>${button('Go')}</fieldset>`, '', /^target-disabled:/],
    [
      'an aria-disabled control',
      () => `<div role="button" aria-disabled="true" onclick="hit('Go')">Go</div>`,
      '',
      /^target-disabled:/,
    ],
  ])('%s', async (_, html, cover, error) => {
    const ref = refOf(await open(html()), '"Go"')
    await read(`document.body.insertAdjacentHTML('beforeend', ${JSON.stringify(cover)})`)
    expect(await fail('click', { ref })).toMatch(error)
    expect(await hits()).toEqual([])
  })

  test('a name that two controls share, or none has', async () => {
    await open(`<p>Tea ${button('Edit')}</p><p>Rice ${button('Edit')}</p>`)
    const error = await fail('click', { name: 'Edit' })
    expect(error).toMatch(/^target-ambiguous:/)
    expect(refsOf(error, '"Edit"')).toHaveLength(2)
    expect(await fail('click', { name: 'Archive' })).toMatch(/^target-not-found:/)
    expect(await hits()).toEqual([])
  })
})

test('a cover that appears when the mouse arrives does not get the click', async () => {
  await open(`<button onmouseenter="cover.hidden = false" onclick="hit('Go')">Go</button>
    <div id="cover" hidden style="position:fixed;inset:0" onclick="hit('cover')">Subscribe</div>`)
  const { failed } = await attempt('click', { name: 'Go' })
  expect(await hits()).toEqual(failed ? [] : ['Go'])
})

test('a click that did nothing says so, and what went wrong behind it', async () => {
  await open(
    `<button>Idle</button><button onclick="undefinedHelper()">Broken</button><button onclick="fetch('/missing')">Failing</button>`,
  )
  expect(await call('click', { name: 'Idle' })).toMatch(/nothing|no (visible )?change/i)
  expect(await call('click', { name: 'Broken' })).toContain('undefinedHelper')
  expect(await call('click', { name: 'Failing' })).toMatch(/404.*\/missing|\/missing.*404/)
})

describe('a ref', () => {
  test('stays with its element when others are added before it', async () => {
    const before = await open(['One', 'Two', 'Three'].map((name) => button(name)).join(''))
    await read(`document.body.insertAdjacentHTML('afterbegin', ${JSON.stringify(button('Zero'))})`)
    const after = await call('snapshot')
    expect(refsOf(before, '')).not.toContain(refOf(after, '"Zero"'))
    await call('click', { ref: refOf(before, '"Two"') })
    expect(await hits()).toEqual(['Two'])
  })

  test.each([
    ['a link to a page that looks the same', () => call('click', { name: 'Onward' })],
    ['a reload', () => call('reload')],
    [
      'a reload that the page made itself',
      async () => {
        await read('hit(0), location.reload()')
        await expect.poll(hits).toEqual([])
      },
    ],
  ])('is retired by %s', async (_, leave) => {
    const ref = refOf(await open(`${button('Go')}<a href="?next">Onward</a>`), '"Go"')
    await leave()
    expect(refOf(await call('snapshot'), '"Go"')).not.toBe(ref)
    expect(await fail('click', { ref })).toMatch(/^ref-stale:/)
    expect(await hits()).toEqual([])
  })

  test('is retired when only its frame moves on', async () => {
    const ref = refOf(
      await open(`<iframe src="${crossPage(`${button('Go')}<a href="?next">Onward</a>`)}"></iframe>`),
      '"Go"',
    )
    await call('click', { name: 'Onward' })
    expect(await fail('click', { ref })).toMatch(/^ref-stale:/)
  })

  test('means nothing in another tab', async () => {
    const ref = refOf(await open(button('Go')), '"Go"')
    stage.url = page(button('Go'))
    await call('open_tab', { url: stage.url })
    await attempt('click', { ref })
    expect(await hits()).toEqual([])
    await call('close_tab')
  })

  test('of a menu item reaches its title, with its submenu shut or open', async () => {
    const links = repeat(20, (n) => `<li><a href="#${n}" onclick="hit('page')">Page ${n}</a>`)
    const text =
      await open(`<ul><li style="cursor: pointer"><a style="display: block">Forms</a><ul hidden>${links}</ul></ul>
      <script>$('a').onclick = () => hit(($('li ul').hidden ^= 1) ? 'shut' : 'open')</script>`)
    await call('click', { ref: refOf(text, '"Forms"') })
    await call('click', { name: 'Forms' })
    expect(await hits()).toEqual(['open', 'shut'])
  })

  test('in a shadow root is renewed by a snapshot once its row says something else', async () => {
    const rows = ['Alice', 'Bob'].map(
      (who) => `<li><b>${who}</b> <button onclick="hit(parentNode.firstChild.textContent)">Remove</button>`,
    )
    await open(`<div id="host"><template shadowrootmode="open"><ul>${rows.join('')}</ul></template></div>`)
    const [alices] = refsOf(await call('snapshot'), '"Remove"')
    await read(`host.shadowRoot.querySelector('b').firstChild.data = 'Carol'`)
    const [carols] = refsOf(await call('snapshot'), '"Remove"')
    expect(await fail('click', { ref: alices })).toMatch(/^ref-stale:/)
    await call('click', { ref: carols })
    expect(await hits()).toEqual(['Carol'])
  })

  test('is renewed by a snapshot when only the values in its row were exchanged', async () => {
    const row = (who) =>
      `<tr><td><input value="${who}"><td><button onclick="hit(closest('tr').querySelector('input').value)">Remove</button>`
    await open(`<table>${row('Alice')}${row('Bob')}</table>`)
    const [alices] = refsOf(await call('snapshot'), '"Remove"')
    await read(`$('input').value = 'Carol'`)
    const [carols] = refsOf(await call('snapshot'), '"Remove"')
    expect(await fail('click', { ref: alices })).toMatch(/^ref-stale:/)
    await call('click', { ref: carols })
    expect(await hits()).toEqual(['Carol'])
  })

  const rowKinds = {
    'table rows': ['table', (who) => `<tr><td><b>${who}</b><td><button>Remove</button>`],
    'list items': ['ul', (who) => `<li><b>${who}</b> <button>Remove</button>`],
    'plain divs': ['div', (who) => `<div><div><b>${who}</b></div><div><div><button>Remove</button></div></div></div>`],
  }
  const listOf = ([tag, row], names) => `<${tag} id="list">${names.map(row).join('')}</${tag}><script>
    list.onclick = ({ target }) => hit([...list.querySelectorAll('b')][[...list.querySelectorAll('button')].indexOf(target)].textContent)</script>`
  const rename = (names) =>
    read(`list.querySelectorAll('b').forEach((b, i) => { b.firstChild.data = ${JSON.stringify(names)}[i] })`)

  describe.each(Object.entries(rowKinds))('in %s', (_, kind) => {
    test.each([
      [
        ['Alice', 'Bob'],
        ['Bob', 'Alice'],
      ],
      [
        ['张三', '李四'],
        ['张三丰', '李四'],
      ],
      [
        ['Order 1041', 'Order 1042'],
        ['Order 1051', 'Order 1052'],
      ],
    ])('is refused once the nodes of %j are reused for %j', async (before, after) => {
      const [ref] = refsOf(await open(listOf(kind, before)), '"Remove"')
      await rename(after)
      expect(await fail('click', { ref })).toMatch(/^ref-stale:/)
      expect(await hits()).toEqual([])
    })

    test('does not take on the new meaning when the page is read in between', async () => {
      const [ref] = refsOf(await open(listOf(kind, ['Alice', 'Bob'])), '"Remove"')
      await rename(['Carol', 'Bob'])
      const [carols] = refsOf(await call('snapshot'), '"Remove"')
      expect(await fail('click', { ref })).toMatch(/^ref-stale:/)
      await call('click', { ref: carols })
      expect(await hits()).toEqual(['Carol'])
    })

    test('follows its row through a re-render, but not to the last row standing', async () => {
      const [alices, bobs] = refsOf(await open(listOf(kind, ['Alice', 'Bob'])), '"Remove"')
      await read(`list.innerHTML = ${JSON.stringify(kind[1]('Bob'))}`)
      expect(await fail('click', { ref: alices })).toMatch(/^ref-stale:/)
      await call('click', { ref: bobs })
      expect(await hits()).toEqual(['Bob'])
    })
  })

  test('is refused when its button now does something else', async () => {
    const ref = refOf(await open(button('Archive')), '"Archive"')
    await read(`$('button').textContent = 'Erase'`)
    expect(await fail('click', { ref })).toMatch(/^ref-stale:/)
    expect(await hits()).toEqual([])
  })
})

describe('steps', () => {
  test('fills and submits a form in one call', async () => {
    await open(`<form method="post" action="${page('Thank you')}">${repeat(3, (n) => `<label>Line ${n} <input name="line${n}"></label>`)}
      <label>Size <select name="size"><option>S<option value="l">Large</select></label>
      <label><input type="checkbox" name="gift"> Gift</label><button>Save</button></form>`)
    const values = { 'Line 1': 'a', 'Line 2': '上海', 'Line 3': 'c&d', Size: 'Large', Gift: 'true' }
    const typing = Object.entries(values).map(([name, text]) => ({ tool: 'type', name, text }))
    expect(await call('steps', { steps: [...typing, { tool: 'click', name: 'Save' }] })).toContain('Thank you')
    const posts = stage.site.requests.filter(({ method }) => method === 'POST')
    expect(posts.map(({ form }) => form)).toEqual([{ line1: 'a', line2: '上海', line3: 'c&d', size: 'l', gift: 'on' }])
  })

  test('stops at a target that is gone, and says what ran', async () => {
    const text = await open(
      `<button onclick="hit('First'); this.nextSibling.remove()">First</button>${button('Second')}${button('Third')}`,
    )
    const error = await fail('steps', { steps: refsOf(text, 'button').map((ref) => ({ tool: 'click', ref })) })
    expect(error).toMatch(/^ref-stale:.*First/s)
    expect(await hits()).toEqual(['First'])
  })

  test('runs nothing when a later step is malformed', async () => {
    await open(button('Go'))
    expect(
      await fail('steps', {
        steps: [
          { tool: 'click', name: 'Go' },
          { tool: 'type', name: 'Go' },
        ],
      }),
    ).toMatch(/^bad-arguments:/)
    expect(await hits()).toEqual([])
  })
})

describe('hover', () => {
  const menu = `<div id="menu"><a href="#">Account</a><div id="items">${button('Profile')}</div></div>`

  test.each([
    ['CSS', `<style>#menu:not(:hover) #items { display: none }</style>${gap(200)}${menu}`],
    [
      'a script, after a delay',
      `${gap(300)}${menu}<script>items.hidden = true
      menu.onmouseenter = () => setTimeout(() => { items.hidden = false }, 150)
      menu.onmouseleave = () => { items.hidden = true }</script>`,
    ],
  ])('shows a menu opened by %s, whose item can then be clicked', async (_, html) => {
    await open(html)
    await call('click', { ref: refOf(await call('hover', { name: 'Account' }), '"Profile"') })
    expect(await hits()).toEqual(['Profile'])
  })
})

describe('drag', () => {
  const board = (distance) => `<div id="card" role="button" style="width:100px;height:40px">Card</div>${gap(distance)}
    <div id="done" role="button" style="height:100px">Done</div>`
  const native = `<script>card.draggable = true
    card.ondragstart = (event) => event.dataTransfer.setData('text', 'card')
    done.ondragover = (event) => event.preventDefault()
    done.ondrop = (event) => hit(event.dataTransfer.getData('text') + ' to done')</script>`
  const byPointer = `<script>let moves
    card.onpointerdown = (event) => { event.preventDefault(); moves = 0 }
    onpointermove = (event) => { moves += event.buttons }
    onpointerup = ({ x, y }) => moves > 2 && hit('card to ' + document.elementFromPoint(x, y).id)</script>`

  test.each([
    ['native drag and drop', board(100) + native],
    ['pointer events', board(100) + byPointer],
    ['native drag and drop, to a place out of view', board(2500) + native],
    ['pointer events, to a place out of view', board(2500) + byPointer],
  ])('works with %s', async (_, html) => {
    const text = await open(html)
    await call('drag', { ref: refOf(text, '"Card"'), to: refOf(text, '"Done"') })
    expect(await hits()).toEqual(['card to done'])
  })
})

describe('a ref does not pass to a namesake', () => {
  const popover = `<p><button onclick="ask('Keep the draft?')">First</button> <button onclick="ask('Drop the order?')">Second</button></p>
    <div id="box" style="position:absolute;top:80px;z-index:1"></div>
    <script>const ask = (question) => { box.innerHTML = '<p>' + question + '</p><button onclick="hit(box.firstChild.textContent)">OK</button>' }</script>`

  test('under another question', async () => {
    await open(popover)
    const ok = refOf(await call('click', { name: 'First' }), '"OK"')
    await call('click', { name: 'Second' })
    expect(await fail('click', { ref: ok })).toMatch(/^ref-stale:/)
    expect(await hits()).toEqual([])
  })

  test('that comes after the page was seen without it', async () => {
    await open(popover)
    const ok = refOf(await call('click', { name: 'First' }), '"OK"')
    await read(`box.innerHTML = ''`)
    await call('snapshot')
    await call('click', { name: 'First' })
    expect(await fail('click', { ref: ok })).toMatch(/^ref-stale:/)
  })

  test('in a clickable row that was recycled', async () => {
    const text = await open(`<table><tr onclick="hit(this.textContent)"><td>Alice<td>3</tr></table>`)
    await read(`$('td').firstChild.data = 'Bob'`)
    expect(await fail('click', { ref: refOf(text, 'row') })).toMatch(/^ref-stale:/)
    expect(await hits()).toEqual([])
  })
})

test('a click that shows nothing says what it sent', async () => {
  await open(`<button onclick="fetch('/slow?ms=1', { method: 'POST' })">Keep</button>`)
  expect(await call('click', { name: 'Keep' })).toMatch(/sent: POST \S+\/slow\?ms=1 200/)
})

describe('a ref is refused when the page has put something else around it', () => {
  const chat = `<main><h2 id="who">Alice</h2><div>hello</div><button onclick="who.textContent = 'Carol'">Switch</button>
    <div><button onclick="hit(who.textContent)">Wave</button></div></main>`

  test.each([
    ['another heading', `who.textContent = 'Bob'`],
    ['another address', `history.pushState(null, '', location.pathname + '?chat=2')`],
  ])('%s', async (_, change) => {
    const ref = refOf(await open(chat), '"Wave"')
    const page = await sessionOn(stage.chat, stage.url)
    await page.evaluate(change)
    expect(await fail('click', { ref })).toMatch(/^ref-stale:/)
    expect(await page.evaluate('hits')).toEqual([])
  })

  test('but not if the model did that itself', async () => {
    const ref = refOf(await open(chat), '"Wave"')
    await call('steps', {
      steps: [
        { tool: 'click', name: 'Switch' },
        { tool: 'click', ref },
      ],
    })
    expect(await hits()).toEqual(['Carol'])
  })

  test('another picture in its row', async () => {
    const text = await open(
      `<ul><li><img alt="Alice" width="40" height="40"><button onclick="hit(1)">Remove</button></ul>`,
    )
    await read(`$('img').alt = 'Carol'`)
    expect(await fail('click', { ref: refOf(text, '"Remove"') })).toMatch(/^ref-stale:/)
  })
})

test('a click lands once though the field that it leaves pushes the button away', async () => {
  await open(`<input aria-label="Name" onblur="problem.hidden = false"><p id="problem" hidden style="height:60px">Too short</p>
    <div><button onclick="hit('saved')">Keep</button></div>`)
  await call('type', { name: 'Name', text: 'x' })
  await call('click', { name: 'Keep' })
  expect(await hits()).toEqual(['saved'])
})

describe('a cover that comes up as the pointer arrives', () => {
  const cover = `<div id="cover" hidden style="position:fixed;inset:0" onclick="hit('cover')">Subscribe</div>`

  test('over a frame is no click on the control inside it', async () => {
    await open(
      `<iframe src="${page(`<button onmouseenter="top.cover.hidden = false" onclick="hit('Go')">Go</button>`)}"></iframe>${cover}`,
    )
    expect(await fail('click', { name: 'Go' })).toMatch(/^target-covered:/)
    expect(await hits()).toEqual([])
  })

  test('is not clicked when a drag is given up', async () => {
    const text = await open(`<button onmouseenter="cover.hidden = false">Card</button><button>Done</button>${cover}`)
    expect(await fail('drag', { ref: refOf(text, '"Card"'), to: refOf(text, '"Done"') })).toMatch(/^target-covered:/)
    expect(await hits()).toEqual([])
  })
})
