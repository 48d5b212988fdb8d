// A short way to write down a control, its surroundings and what is done to it, as the guards receive them.

/** `'Label|type|value'`; the type is `text` if left out. */
function field(spec) {
  const [label, type, value = ''] = spec.split('|')
  const secret = type === 'password' || type === 'secret'
  return { label, type: type === 'secret' ? 'text' : type || 'text', name: '', autocomplete: '', value, secret }
}

const FIELD_ROLES = { select: 'combobox', checkbox: 'checkbox', radio: 'radio', search: 'searchbox', range: 'slider' }

/**
 * `fields` are those of its form, or those beside it; `post` and `get` give a form element's action; `submit` names
 * the form's button.
 */
function control(role, name, context = {}, own = undefined) {
  const { fields, post, get, submit, search = false, title = '', hint = '', row = '', section = '' } = context
  const action = post ?? get
  const hasForm = fields !== undefined || action !== undefined || submit !== undefined
  const form = hasForm && {
    action: action === undefined ? '' : `https://site.test${action}`,
    method: post === undefined ? 'get' : 'post',
    submit: submit ?? (own ? '' : name),
    search,
    fields: [...(fields ?? []).map(field), ...(own ? [own] : [])],
  }
  return {
    ref: 'e1',
    role,
    name,
    hint,
    tag: own ? 'input' : ({ link: 'a', button: 'button' }[role] ?? 'div'),
    field: own,
    href: context.href && new URL(context.href, 'https://site.test/page').href,
    submits: role === 'button' && action !== undefined && submit === undefined,
    row,
    section,
    dialog: context.dialog,
    form: form || undefined,
    frameUrl: 'https://site.test/page',
    pageTitle: title,
  }
}

function fieldControl(spec, context) {
  const own = field(spec)
  return control(context?.role ?? FIELD_ROLES[own.type] ?? 'textbox', own.label, context, own)
}

export function intent(tool, args, target, more) {
  return { tool, args, effect: 'page', pageUrl: 'https://site.test/page', control: target, ...more }
}

export const click = (role, name, context) => intent('click', {}, control(role, name, context))
export const button = (name, context) => click('button', name, context)
export const link = (name, href, context) => click('link', name, { ...context, href })
export const icon = (hint, context) => click('button', '', { ...context, hint })
export const tick = (label, context) => intent('click', {}, fieldControl(`${label}|checkbox|false`, context))
export const fill = (spec, text, context) => intent('type', { text }, fieldControl(spec, context))
export const enter = (spec, text, context) => intent('type', { text, submit: true }, fieldControl(spec, context))
export const keyIn = (key, spec, context) => intent('press', { key }, fieldControl(spec, context))
export const keyOn = (key, role, name, context) => intent('press', { key }, control(role, name, context))
export const drag = (name, onto, context) =>
  intent('drag', {}, control('listitem', name), { dropTarget: { ...control('generic', onto, context), ref: 'e2' } })
