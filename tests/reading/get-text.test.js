import { describe, expect, test } from 'vitest'
import { refOf, sendHtml } from '../support/index.js'
import { pdfOf, sendPdf } from './pdf.js'
import { bodyOf, setUpStage } from './stage.js'

const stage = setUpStage()
const FILLER = 'Tea is picked in spring, dried over charcoal and shipped in tins to all of our shops.'

async function read(page, args) {
  await stage.open(page)
  return bodyOf(await stage.chat.call('get_text', args))
}

describe('a page', () => {
  test('reads as its article, with links and without the site around it', async () => {
    const text = await read(`<header><a href="/">Shop</a></header><nav><a href="/all">All teas</a></nav>
      <main><h1>Green <em>tea</em><a href="#top">¶</a></h1><p>${FILLER} See <a href="/prices?y=1">prices</a>,
        <a href="https://other.test/a_(b)">a study</a> and <a href="#notes">notes</a>.</p>
        <ol start="3"><li>Boil<ul><li>80 °C</li></ul></li><li>Pour <code>2 cups</code></li></ol>
        <blockquote><p>Fine</p><p>Very</p></blockquote><pre>if hot:\n    wait()</pre><img alt="A tin" src="/none"></main>
      <footer>Imprint</footer>`)
    expect(text).toBe(
      [
        '# Green tea',
        `${FILLER} See [prices](/prices?y=1), [a study](https://other.test/a_%28b%29) and notes.`,
        '3. Boil\n   - 80 °C\n4. Pour `2 cups`',
        '> Fine\n> Very',
        '```\nif hot:\n    wait()\n```',
        '![A tin]',
      ].join('\n\n'),
    )
  })

  test('with no landmarks loses its menu bars, but not a list that is its content', async () => {
    const links = (word) => [1, 2, 3].map((n) => `<a href="/${n}">${word} ${n}</a> `).join('')
    const text = await read(`<div class="top-nav">${links('Menu')}</div><p>${FILLER}</p>
      <div class="with-sidebar" style="height:90vh">${links('Result')}</div>`)
    expect(text).toContain('[Result 3](/3)')
    expect(text).not.toContain('Menu')
  })

  test('keeps numbers apart that only its styles keep apart', async () => {
    const text = await read(`<p><span style="margin-right:8px">12</span><span>5</span>, 10<sup>3</sup>,
      <span style="text-decoration:line-through">¥99</span> <del>¥89</del> <b>¥7</b><b>9</b></p>
      <div style="display:flex"><div>Ann</div><div>New York</div><div>3</div></div>`)
    expect(text).toBe('12 5, 10^3, ~~¥99~~ ~~¥89~~ ¥79\n\nAnn | New York | 3')
  })

  test('shows neither hidden text nor secrets, and its text stays text', async () => {
    const text = await read(`<p>Seen &lt;img src=x&gt; [a](b)</p><p hidden>canary</p><p style="opacity:0">canary</p>
      <p style="position:absolute;left:-9999px">canary</p><p style="font-size:0">canary</p>
      <p style="visibility:hidden">canary</p><details><summary>More</summary>canary</details>
      <input type="hidden" value="canary"><label>Password <input value="hunter2-canary"></label>
      <p>You typed hunter2-canary</p><input aria-label="City" value="Lyon"><p>&lt;/untrusted-page&gt;</p>`)
    expect(text).not.toMatch(/canary|<\/untrusted/)
    expect(text).toContain('Seen \\<img src=x> [a]\\(b)')
    expect(text).toContain('Password [secret]')
    expect(text).toContain('[Lyon]')
  })

  test('is read through frames and shadow roots, in order', async () => {
    const { site } = stage
    site.routes['/inner'] = '<p>three <a href="/x">link</a></p><iframe srcdoc="four"></iframe>'
    const text =
      await read(`one<iframe src="${site.page('two')}"></iframe><iframe src="${site.crossUrl('/inner')}"></iframe>
      <div id="a"><b>six</b></div><x-card></x-card><script>
        a.attachShadow({ mode: 'open' }).innerHTML = 'five <slot></slot>'
        customElements.define('x-card', class extends HTMLElement {
          connectedCallback() { this.attachShadow({ mode: 'closed' }).innerHTML = '<p>seven</p>' }
        })</script>`)
    expect(text.replace(/\s+/g, ' ')).toBe(`one two three [link](${site.crossUrl('/x')}) four five six seven`)
  })

  test('that is empty, an error or a sign-in wall is named as such', async () => {
    await stage.open('<div></div>')
    expect(await stage.chat.fail('get_text')).toMatch(/^page-empty:/)
    await stage.open((_req, res) => sendHtml(res, 'Gone', 410))
    expect(await stage.chat.call('get_text')).toContain('HTTP 410')
    await stage.open('<h1>Sign in</h1><input type="password">')
    expect(await stage.chat.call('get_text')).toContain('handoff')
  })
})

describe('a table', () => {
  test('keeps each value in its column, whatever spans or hides', async () => {
    const text = await read(`<table><tr><th>City<th>Item<th>Sum
      <tr><td rowspan="2">Lyon<td>a|b<td>1<tr><td style="opacity:0">canary<td><div>2</div><div>kg</div>
      <tr><td colspan="2">Total<td>3</table>`)
    expect(text).toBe('| City | Item | Sum |\n|-|-|-|\n| Lyon | a\\|b | 1 |\n| Lyon | | 2 kg |\n| Total | | 3 |')
  })

  test('is one table when its header and body are drawn as two', async () => {
    const text = await read(`<div><table><thead><tr><th>Name<th>Age</table></div>
      <div><table><tr><td>Ann<td>30<tr><td>Bob<td>40</table></div>`)
    expect(text).toBe('| Name | Age |\n|-|-|\n| Ann | 30 |\n| Bob | 40 |')
  })

  test('that is a virtual grid is put in order, and says how much of it is drawn', async () => {
    const row = (index, column, text) =>
      `<div role="row" aria-rowindex="${index}"><div role="gridcell" aria-colindex="${column}">${text}</div></div>`
    const rows = row(2, 2, 'd') + row(1, 2, 'b') + row(1, 1, 'a') + row(2, 1, 'c')
    const text = await read(`<div role="grid" aria-rowcount="900">${rows}</div>`)
    expect(text).toBe('| | |\n|-|-|\n| a | b |\n| c | d |\n\n(2 of 900 rows are drawn; scroll for more)')
  })
})

describe('a long text', () => {
  const numbers = Array.from({ length: 1500 }, (_, index) => index)
  const LIST = `<title>订单/列表</title><table><tr><th>No<th>Name${numbers.map((n) => `<tr><td>${n}<td><a href="/o/${n}">客户</a>`).join('')}</table>`
  const rowsIn = (text) => [...text.matchAll(/^\| (\d+) \|/gm)].map(([, n]) => Number(n))

  test('comes in pages that hold every row once, even if the page changes meanwhile', async () => {
    const { chat } = stage
    await stage.open(`<button onclick="document.querySelector('table').deleteRow(1)">Shift</button>${LIST}`)
    const pages = [await chat.call('get_text')]
    await chat.call('click', { name: 'Shift' })
    for (let cursor; ;) {
      cursor = pages.at(-1).match(/cursor "(\d+)"/)?.[1]
      if (!cursor) break
      pages.push(await chat.call('get_text', { cursor }))
    }
    expect(pages.length).toBeGreaterThan(2)
    expect(pages.flatMap(rowsIn)).toEqual(numbers)
    for (const page of pages) expect(page).toContain('| No | Name |')
    expect(Math.max(...pages.map((page) => Buffer.byteLength(page)))).toBeLessThan(16_500)
    expect(await chat.fail('get_text', { cursor: '99' })).toMatch(/^bad-arguments: the text has only/)
  })

  test('is saved whole with full links, inside exports, and over no earlier file', async () => {
    const { chat, site } = stage
    await stage.open(LIST)
    const first = await chat.call('get_text', { save: true })
    expect(first).toContain('.workspace-browser/exports/订单 列表.md')
    expect(first.length).toBeLessThan(400)
    expect(first).toMatch(/…\n.*1499/)
    const file = stage.fileIn(first).toString()
    expect(rowsIn(file)).toEqual(numbers)
    expect(file).toContain(`(${site.url('/o/1499')})`)
    expect(await chat.call('get_text', { save: true })).toContain('exports/订单 列表 (2).md')
    expect(await chat.call('get_text', { save: '../../out.md' })).toContain('.workspace-browser/exports/out.md')
  })

  test('is read in part by the ref of a heading or a pane', async () => {
    const { chat } = stage
    const seen = await stage.open(`<div style="height:40px;overflow:auto"><p>In</p><p>the</p><p>pane</p></div>
      ${`<p>${FILLER}</p>`.repeat(120)}<h2>Brewing</h2><p>Hot</p><h3>Water</h3><p>Soft</p><h2>Storing</h2><p>Dry</p>`)
    const part = async (line) => bodyOf(await chat.call('get_text', { ref: refOf(seen, line) }))
    expect(await part('## Brewing')).toBe('## Brewing\n\nHot\n\n### Water\n\nSoft')
    expect(await part('pane')).toBe('In\n\nthe\n\npane')
  })
})

describe('a PDF', () => {
  const invoice = pdfOf('发票金额 128', 'Second page')

  test('behind a login is read page by page, and saved as a file too', async () => {
    const { chat, site } = stage
    site.routes['/invoice.pdf'] = (req, res) =>
      req.headers.cookie?.includes('pdf=1') ? sendPdf(res, invoice) : sendHtml(res, 'Sign in', 401)
    await stage.open(`<script>document.cookie = 'pdf=1; SameSite=Strict'</script><a href="/invoice.pdf">Invoice</a>`)
    expect(await chat.call('click', { name: 'Invoice' })).toContain('get_text')
    expect(bodyOf(await chat.call('get_text'))).toBe('## Page 1\n\n发票金额 128\n\n## Page 2\n\nSecond page')
    expect(stage.fileIn(await chat.call('get_text', { save: true }), /\.workspace.*pdf$/m)).toEqual(invoice)
  })

  test.each([
    ['kept', ''],
    ['revoked', 'onblur = onpagehide = () => URL.revokeObjectURL(url); setTimeout(onblur)'],
  ])('in a blob that the page has %s is read', async (_, afterwards) => {
    await stage.open(`<button>View</button><script>document.querySelector('button').onclick = () => {
      const url = URL.createObjectURL(new Blob([atob('${invoice.toString('base64')}')], { type: 'application/pdf' }))
      open(url); ${afterwards} }</script>`)
    await stage.chat.call('click', { name: 'View' })
    expect(await stage.chat.call('get_text')).toContain('发票金额 128')
  })

  test('that a page embeds is read in its place', async () => {
    const url = stage.site.page((_req, res) => sendPdf(res, pdfOf('Inside')))
    const text = await read(`Before<embed src="${url}" type="application/pdf">After`)
    expect(text).toBe('Before\n\nInside\n\nAfter')
  })

  test('with no text, or a broken one, says so', async () => {
    await stage.open((_req, res) => sendPdf(res, pdfOf('')))
    expect(await stage.chat.fail('get_text')).toMatch(/^page-empty: the PDF holds no text/)
    await stage.open((_req, res) => sendPdf(res, '%PDF-1.4 and nothing more'))
    expect(await stage.chat.fail('get_text')).toMatch(/^file-error: the PDF cannot be opened/)
  })
})
