// What goes wrong with /browser or a skill file reaches a Chinese reader in Chinese, and the model in English.
import { beforeAll, expect, test } from 'vitest'
import { serve, startDsh } from '../support/index.js'
import { replaying, writeSkill } from './support.js'

let dsh, site, workspace, chat

beforeAll(async () => {
  ;[dsh, site] = await Promise.all([startDsh(), serve()])
  await dsh.rpc('settings.update', { ns: 'locale', patch: { preference: 'zh' } })
  workspace = await dsh.workspace()
  chat = await workspace.chat()
  writeSkill(workspace, '查询', replaying(`- navigate: ${site.url('/?q=<<客户>>')}`))
  writeSkill(workspace, '说明', '打开订单页。')
  writeSkill(workspace, '国标', Buffer.from([0xbc, 0xbc, 0xc4, 0xdc]))
})

const failureOf = async (line) => (await chat.command(`/browser ${line}`)).text

test.each([
  ['--new', /^bad-arguments: --new 后面需要网址/],
  ['file:///notes.txt', /^url-blocked: 网址规则不允许.*only http/],
  ['运行 查询', /^bad-arguments: 缺少 "客户" 的值/],
  ['运行 查询 顾客=张三', /^bad-arguments: 没有参数 "顾客"。这个技能的参数是 "客户"/],
  ['运行 差询', /^skill-not-found: 这个工作区没有技能“差询”.*"查询"/],
  ['运行 说明', /^skill-invalid: 这个技能只有文字说明/],
  ['运行 国标', /^skill-invalid: 无法读取 国标.md：文件不是 UTF-8/],
])('/browser %s says what is wrong', async (line, failure) => {
  expect(await failureOf(line)).toMatch(failure)
})

test('a start that fails, a page that does not load and a site’s refusal are explained', async () => {
  await dsh.setSettings({ debugPort: site.port })
  expect(await failureOf('')).toMatch(/^chrome-launch-failed: 端口 \d+ 被别的程序占用了/)
  await dsh.setSettings({ debugPort: 0 })
  const broken = site.page((_req, res) => void res.destroy())
  expect(await failureOf(broken)).toMatch(/^navigation-failed: 网页没有打开.*ERR_EMPTY_RESPONSE/)

  const form = site.page(
    `<form><input aria-label="数量" oninput="this.setCustomValidity('库存不足')"><button>保存</button></form>`,
  )
  writeSkill(
    workspace,
    '保存',
    replaying(`- navigate: ${form}\n- type: textbox "数量"\n  text: 9\n- click: button "保存"`),
  )
  expect(await failureOf('运行 保存')).toMatch(/^site-refused: “保存”停在第 3 步：网站报错：.*库存不足/)
})

test.each([
  ['- back\n- clik: button "保存"', '第 2 步：没有“clik”这种步骤', 'step 2: "clik" is not a step'],
  ['- wait:\n  ms: 三秒', '第 1 步：ms 应为：数字', 'step 1: ms must be a number'],
  ['- wait: a\n  wait: b', '第 8 行：YAML 写法有误', 'line 8: Map keys must be unique'],
])('the list names the flaw in %j', async (steps, toPerson, toModel) => {
  writeSkill(workspace, '有误', replaying(steps))
  const { skills } = await dsh.route(chat, 'GET /skills')
  expect(skills.find(({ name }) => name === '有误').problem).toContain(toPerson)
  expect(await chat.fail('run_skill', { name: '有误' })).toContain(toModel)
})
