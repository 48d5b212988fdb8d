import { shorten } from '../guards/question.ts'
import { Secrets } from '../guards/secrets.ts'
import type { Workspace } from '../workspace/workspace.ts'
import type { SkillStep } from './file/steps.ts'

/** What the host says to the person about skills. What it says to the model is English. */
const EN = {
  verbs: {
    navigate: 'Open',
    open_tab: 'Open a new tab at',
    select_tab: 'Switch to the tab at',
    close_tab: 'Close the tab at',
    back: 'Go back',
    forward: 'Go forward',
    reload: 'Reload',
    click: 'Click',
    hover: 'Point at',
    drag: 'Drag',
    type: 'Fill in',
    upload: 'Upload to',
    press: 'Press',
    scroll: 'Scroll',
    wait: 'Wait for',
    accept: 'Accept the dialog',
    dismiss: 'Dismiss the dialog',
    get_text: 'Read the text',
    screenshot: 'Take a screenshot',
    handoff: 'Over to you:',
  } as Record<string, string>,
  andEnter: 'and press Enter',
  saveTitle: 'Save this skill?',
  replaceTitle: 'Replace this skill?',
  runTitle: 'Run this skill?',
  stepTitle: 'The skill asks before this step. Go ahead?',
  skill: 'Skill',
  description: 'Description',
  instructions: 'Instructions',
  rows: 'Rows',
  step: (number: number): string => `Step ${number}`,
  param: (name: string): string => `Parameter "${name}"`,
  save: 'Save',
  dontSave: 'Do not save',
  once: 'Allow once',
  no: 'No',
  waive: 'Do not ask again for this skill',
  enterSecret: (field: string): string => (field ? `Fill in "${field}".` : 'Fill in the secret field.'),
  thenEnter: 'Then press Enter.',
  openSecretAddress: 'Open the address for this step. It holds a secret, so it was not saved.',
  chooseFiles: 'Choose the files to upload.',
  toModel: 'Sent to the model.',
  finished: (name: string): string => `"${name}" finished.`,
}

export type Words = typeof EN

const ZH: Words = {
  verbs: {
    navigate: '打开',
    open_tab: '在新标签页打开',
    select_tab: '切换到标签页',
    close_tab: '关闭标签页',
    back: '后退',
    forward: '前进',
    reload: '刷新',
    click: '点击',
    hover: '悬停',
    drag: '拖动',
    type: '填写',
    upload: '上传到',
    press: '按键',
    scroll: '滚动',
    wait: '等待',
    accept: '确认对话框',
    dismiss: '取消对话框',
    get_text: '读取文字',
    screenshot: '截图',
    handoff: '交给你：',
  },
  andEnter: '并按回车',
  saveTitle: '要保存这个技能吗？',
  replaceTitle: '要覆盖这个技能吗？',
  runTitle: '要运行这个技能吗？',
  stepTitle: '技能要求在这一步之前确认，要继续吗？',
  skill: '技能',
  description: '说明',
  instructions: '做法',
  rows: '行数',
  step: (number) => `第 ${number} 步`,
  param: (name) => `参数“${name}”`,
  save: '保存',
  dontSave: '不保存',
  once: '允许这一次',
  no: '不允许',
  waive: '此技能不再询问',
  enterSecret: (field) => (field ? `请填写“${field}”。` : '请填写保密字段。'),
  thenEnter: '然后按回车。',
  openSecretAddress: '请打开这一步的网址。它含有保密内容，所以没有保存。',
  chooseFiles: '请选择要上传的文件。',
  toModel: '已交给模型。',
  finished: (name) => `“${name}”已完成。`,
}

export function wordsOf(workspace: Workspace): Words {
  return workspace.host.language() === 'zh' ? ZH : EN
}

function sayControl(locator: SkillStep['target']): string | undefined {
  if (!locator) return undefined
  const name = locator.name ? `"${locator.name}"` : locator.role
  return locator.within?.length ? `${name} (${locator.within.join(', ')})` : name
}

/** A step as one masked line in the person's language. */
export function sayStep(workspace: Workspace, { tool, args, target, to, page }: SkillStep, most: number): string {
  const words = wordsOf(workspace)
  const verb = words.verbs[tool === 'dialog' ? (args.accept ? 'accept' : 'dismiss') : tool] ?? tool
  const object = args.url ?? args.key ?? args.reason ?? args.direction
  const content = sayControl(to) ?? args.text ?? args.paths ?? args.gone ?? (args.ms && `${args.ms} ms`)
  const awaited = tool === 'wait' && content === undefined ? (page ?? '…') : undefined
  const arrow = target && content !== undefined ? '→' : undefined
  const line = [verb, object, sayControl(target), arrow, content, awaited, args.submit ? words.andEnter : undefined]
  return shorten(workspace.part(Secrets).mask(line.filter((part) => part !== undefined).join(' ')), most)
}
