import { readFileSync } from 'node:fs'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { formatSkill, parseSkill } from '../../src/host/skills/file/format.ts'
import { checkSkillName } from '../../src/host/skills/file/names.ts'
import { fillText, fillUrl, literal } from '../../src/host/skills/file/placeholders.ts'

const seeded = { seed: 6, numRuns: 300 }
const parse = (text) => parseSkill('note', Buffer.from(text))
const replay = (steps) => `Do it.\n\n\`\`\`replay\n${steps}\n\`\`\`\n`

const CLEAN = `---
format: 1
name: note
description: 改备注
params:
  客户: 张三
  note: 007
---

Open the order of <<客户>> and set its note.

\`\`\`replay
- navigate: https://shop.example/orders?q=<<客户>>
- click: button "Edit"
  within: <<客户>>
  page: https://shop.example/orders
- type: textbox "Note"
  text: <<note>>
  submit: true
- back
  page: https://shop.example/done
\`\`\`
`

const awkward = [
  '<<',
  '>>',
  '{{',
  '}}',
  '!',
  'a',
  '名',
  ' ',
  '\n',
  '\r',
  '\t',
  ': ',
  ' #',
  '"',
  "'",
  '\\',
  '- ',
  '[',
  ']',
]
const moreAwkward = [
  ',',
  '|',
  '>',
  '*',
  '&',
  '```',
  '---',
  '：',
  '\u3000',
  '\u00a0',
  '\u2028',
  '\u0085',
  '“',
  '😀',
  '007',
  '\0',
]
const anyText = fc.string({ unit: fc.constantFrom(...awkward, ...moreAwkward), maxLength: 8 })

describe('a skill file', () => {
  test('gives its description, parameters and steps', async () => {
    expect(await parse(CLEAN)).toEqual({
      name: 'note',
      description: '改备注',
      params: [
        { name: '客户', example: '张三' },
        { name: 'note', example: '007' },
      ],
      confirmBefore: false,
      prose: 'Open the order of <<客户>> and set its note.',
      steps: [
        { tool: 'navigate', args: { url: 'https://shop.example/orders?q=<<客户>>' } },
        {
          tool: 'click',
          args: {},
          target: { role: 'button', name: 'Edit', within: ['<<客户>>'] },
          page: 'https://shop.example/orders',
        },
        { tool: 'type', args: { text: '<<note>>', submit: true }, target: { role: 'textbox', name: 'Note' } },
        { tool: 'back', args: {}, page: 'https://shop.example/done' },
      ],
    })
  })

  test.each([
    ['a BOM', (text) => `\ufeff${text}`],
    ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
    ['a blank first line', (text) => `\n \n${text}`],
    ['spaces at the ends of lines', (text) => text.replaceAll('\n', '  \n')],
    ['tabs for indentation', (text) => text.replaceAll('\n  ', '\n\t')],
    ['full-width colons', (text) => text.replace(/(description|within|click|客户): /g, '$1：')],
    ['curly quotes', (text) => text.replace(/"(\w+)"/g, '“$1”')],
    ['braces for placeholders', (text) => text.replace(/(?<=: |=)<<(.+?)>>/g, '{{$1}}')],
    ['comments', (text) => text.replace('- back', '# then leave\n- back').replace('format: 1', 'format: 1 # first')],
    ['a list of texts on lines of its own', (text) => text.replace('within: ', 'within:\n    - ')],
  ])('reads the same with %s', async (_name, change) => {
    expect(await parse(change(CLEAN))).toEqual(await parse(CLEAN))
  })

  test('is written exactly as the documentation shows', async () => {
    const page = readFileSync(new URL('../../docs/skills.md', import.meta.url), 'utf8')
    const [, example] = /^````text\n(.*?)^````/ms.exec(page)
    expect(await formatSkill(await parseSkill('set-note', Buffer.from(example)))).toBe(example)
  })

  test('keeps unquoted values whole', async () => {
    const header = '---\nname: x\ndescription: {{关键词}}: 12:30 开 order #5\nconfirmBefore: 评论、发送\n---\n'
    const skill = await parse(header + replay('- type: textbox "No. #1: code"\n  text: [a] #b: c'))
    expect(skill.description).toBe('{{关键词}}: 12:30 开 order #5')
    expect(skill.confirmBefore).toEqual(['评论', '发送'])
    expect(skill.steps).toEqual([
      { tool: 'type', args: { text: '[a] #b: c' }, target: { role: 'textbox', name: 'No. #1: code' } },
    ])
  })

  test('takes text over several lines as a block', async () => {
    const { steps } = await parse(replay('- type: textbox\n  text: |-\n    to：you #1\n    key: "x\n  submit: no'))
    expect(steps[0].args).toEqual({ text: 'to：you #1\nkey: "x', submit: false })
  })

  test('may be prose alone, with no front matter', async () => {
    const skill = await parse('搜索 {{关键词}}，再打开 <<first result>>。')
    expect(skill).toMatchObject({ steps: [], params: [{ name: '关键词' }, { name: 'first result' }] })
  })

  test.each(['js', 'JS', 'javascript', ' JavaScript'])('never runs ---%s front matter', async (language) => {
    await expect(parse(`---${language}\n{ a: globalThis.ranFrontMatter = true }\n---\nx`)).rejects.toThrow(
      'must be YAML',
    )
    const prose = `---${language}\n{ a: globalThis.ranFrontMatter = true }\n---\nx`
    const text = await formatSkill({ ...(await parse(CLEAN)), prose })
    expect((await parse(text)).prose).toBe(prose)
    expect(globalThis.ranFrontMatter).toBeUndefined()
  })

  test.each([
    [CLEAN.replace('format: 1', 'format: 2'), 'format 2 needs a newer version'],
    ['---\nname: x\nDo it.', 'front matter: it has no closing ---'],
    [CLEAN.replace(/```\n$/, ''), 'line 12: the replay block has no closing ```'],
    [CLEAN + replay('- back'), 'more than one replay block'],
    [CLEAN.replace('- back', '- evaluate: 1'), 'step 4: "evaluate" is not a step'],
    [CLEAN.replace('within', 'whithin'), 'step 2: click takes no "whithin"'],
    [CLEAN.replace('submit: true', 'submit: maybe'), 'step 3: submit must be true or false'],
    [CLEAN.replace('button "Edit"', '#edit > a'), 'step 2: a control is written as a role and a quoted name'],
    [CLEAN.replace('submit: true', 'text: again'), 'line 19: Map keys must be unique'],
    [CLEAN.replace('text: <<note>>', 'text: fixed'), 'no replay step uses the parameter "note"'],
    [replay('- back\n'.repeat(201)), 'more than 200 steps'],
    [' \n', 'no steps'],
    [Buffer.from(`\ufeff${CLEAN}`, 'utf16le'), 'not UTF-8'],
    [Buffer.from([0xbc, 0xbc, 0xc4, 0xdc]), 'not UTF-8'],
  ])('is refused with its cause (%#)', async (text, cause) => {
    await expect(parse(text)).rejects.toThrow(cause)
  })

  test('reads back whatever was written', async () => {
    const template = anyText.map(literal)
    const locator = fc.record(
      { role: fc.constant('button'), name: template, within: fc.array(template, { minLength: 1, maxLength: 3 }) },
      { requiredKeys: ['role', 'name'], noNullPrototype: true },
    )
    const step = fc.oneof(
      fc.record({
        tool: fc.constant('type'),
        target: locator,
        args: fc.record({ text: template, submit: fc.boolean() }),
      }),
      fc.record({ tool: fc.constant('drag'), target: locator, to: locator, args: fc.constant({}), page: template }),
      fc.record({ tool: fc.constant('wait'), args: fc.record({ gone: template, ms: fc.nat(9999) }) }),
    )
    const skills = fc.record({ description: anyText, example: anyText, steps: fc.array(step, { maxLength: 3 }) })
    await fc.assert(
      fc.property(skills, async ({ description, example, steps }) => {
        const skill = {
          name: 'note',
          description: description.trim(),
          params: [example ? { name: '值', example } : { name: '值' }],
          confirmBefore: ['Send'],
          prose: 'Do it.',
          steps: [{ tool: 'press', args: { key: '<<值>>' } }, ...steps],
        }
        expect(await parse(await formatSkill(skill))).toEqual(skill)
      }),
      seeded,
    )
  })
})

describe('a value', () => {
  test('is never read as a template, and neither is recorded text', async () => {
    await fc.assert(
      fc.property(anyText, anyText, anyText, (before, a, after) => {
        expect(fillText(`${literal(before)}<<a>>${literal(after)}`, { a })).toBe(before + a + after)
      }),
      { ...seeded, numRuns: 3000, examples: [['<<a>>', '{{a}}$&', '{{!a}}']] },
    )
  })

  test('stays one segment or one query value of a URL', async () => {
    await fc.assert(
      fc.property(fc.string({ unit: fc.constantFrom(...awkward, ...'/?#&=%+@'), minLength: 1 }), (a) => {
        const url = new URL(fillUrl('https://shop.example/find/<<a>>?q=<<a>>&n=1', { a }))
        expect(url.pathname.split('/').map(decodeURIComponent)).toEqual(['', 'find', a])
        expect(Object.fromEntries(url.searchParams)).toEqual({ q: a, n: '1' })
      }),
      seeded,
    )
    expect(() => fillUrl('https://shop.example/orders/<<a>>/delete', { a: '..' })).toThrow('bad-arguments')
  })
})

describe('a name', () => {
  test.each([
    '../x',
    'a/b',
    'a\\b',
    'C:x',
    '..',
    '.hidden',
    'end.',
    'NUL',
    'com1.txt',
    'a?',
    'a\nb',
    ' ',
    '名'.repeat(61),
  ])('%j is refused', (name) => expect(() => checkSkillName(name)).toThrow("bad-arguments: the skill's name"))

  test('loses only outer spaces and the extension', () => {
    expect([' 查订单 v1.2 ', 'Console.MD', 'cafe\u0301'].map(checkSkillName)).toEqual([
      '查订单 v1.2',
      'Console',
      'café',
    ])
  })
})
