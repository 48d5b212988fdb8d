/** A control and its surroundings, for the check that decides whether to ask the person. */
import type { Box, ControlFacts, FieldFacts, FormFacts } from '../types.ts'
import { surfaceOf } from './aim.ts'
import { layerAround } from './layers.ts'
import { hintOf, nameOf, ownText } from './names.ts'
import { type Control, controlOf } from './registry.ts'
import { FIELDS, isEditor, isField, isToggleRole, roleOf } from './roles.ts'
import { isSecret } from './secrets.ts'
import { fieldValue, isChecked } from './states.ts'
import { rowOf, sectionOf } from './surroundings.ts'
import { classWords, clean, shorten, textOf, wordsIn } from './text.ts'
import { builtIn, isPageRoot, lineage } from './tree.ts'
import { isConcealedInput } from './visibility.ts'

const MAX_FIELDS = 40
const BUTTONS = 'button, input[type=submit], input[type=button], input[type=image], [role=button]'

export function facts(id: number): { facts: Omit<ControlFacts, 'ref'>; box: Box } {
  const control = controlOf(id)
  const { element, role, name } = control
  const shown = isField(element, role) ? name : ownText(element)
  const layer = layerAround(element)
  const { x, y, width, height } = surfaceOf(element).getBoundingClientRect()
  return {
    box: { x, y, width, height },
    facts: {
      role,
      name,
      shown: shown === name ? undefined : shorten(shown, 100),
      hint: hintsOf(element),
      tag: element.localName,
      field: isField(element, role) || isToggleRole(role) ? fieldFacts(control) : undefined,
      href: element instanceof HTMLAnchorElement && element.href ? element.href : undefined,
      submits: submits(element),
      row: shorten(rowOf(element, role)?.texts.join(' | ') ?? '', 300),
      section: sectionOf(element),
      dialog: layer && shorten(textOf(layer, { max: 600 }), 600),
      form: formFacts(element),
      frameUrl: location.href,
      pageTitle: clean(document.title),
    },
  }
}

function hintsOf(element: Element): string {
  const attributes = ['title', 'id', 'name', 'data-action'].map((each) => wordsIn(element.getAttribute(each) ?? ''))
  const hints = [hintOf(element), ...attributes, classWords(element)]
  return shorten(clean(hints.join(' ')), 300)
}

function formOf(element: Element): HTMLFormElement | null {
  const { form } = element as HTMLInputElement
  return form instanceof HTMLFormElement ? form : element.closest('form')
}

function submits(element: Element): boolean {
  const isButton = element instanceof HTMLButtonElement || element instanceof HTMLInputElement
  return isButton && (element.type === 'submit' || element.type === 'image') && element.form !== null
}

function fieldFacts({ element, role, name }: Control): FieldFacts {
  const secret = isSecret(element, name)
  const own = element instanceof HTMLInputElement ? element.type : element.localName
  return {
    label: name,
    type: isEditor(element)
      ? 'editor'
      : ['select', 'textarea'].includes(own) || element.localName === 'input'
        ? own
        : role,
    name: element.getAttribute('name') ?? '',
    autocomplete: element.getAttribute('autocomplete') ?? '',
    value: secret ? '' : isToggleRole(role) ? String(isChecked(element)) : shorten(fieldValue(element), 500),
    secret,
  }
}

function formFacts(element: Element): FormFacts | undefined {
  const form = formOf(element)
  const group = form ?? groupAround(element)
  if (!group) return undefined
  const fields = [...group.querySelectorAll(FIELDS)].slice(0, MAX_FIELDS * 3)
  const shown = fields.filter((field) => field.checkVisibility() || isConcealedInput(field)).slice(0, MAX_FIELDS)
  const submit = form ? defaultButton(form, element) : buttonAfter(element, group)
  return {
    action: form ? builtIn(form, 'action') : '',
    method: form ? (form.getAttribute('method') ?? 'get').toLowerCase() : '',
    submit: submit ? nameOf(submit, 'button') || hintOf(submit) : '',
    search: element.closest('search, [role=search]') !== null || group.querySelector('[role=search]') !== null,
    fields: shown.flatMap((field) => {
      const role = roleOf(field)
      return role ? fieldFacts({ element: field, role, name: nameOf(field, role) }) : []
    }),
  }
}

/** The smallest box that holds both a field and a button, as a composer with no form element does. */
function groupAround(element: Element): Element | undefined {
  const near = [...lineage(element)].slice(1, 8)
  const group = near.find((node) => node.querySelector(FIELDS) !== null && node.querySelector(BUTTONS) !== null)
  return group && (!isPageRoot(group) || group.querySelectorAll('*').length < 200) ? group : undefined
}

function defaultButton(form: HTMLFormElement, element: Element): Element | undefined {
  return [...form.querySelectorAll(BUTTONS)].find(submits) ?? buttonAfter(element, form)
}

/** Toolbars come first and the button that sends comes last. */
function buttonAfter(element: Element, group: Element): Element | undefined {
  const buttons = [...group.querySelectorAll(BUTTONS)].filter((button) => button.checkVisibility())
  const after = buttons.filter((button) => element.compareDocumentPosition(button) & Node.DOCUMENT_POSITION_FOLLOWING)
  return after.length <= 6 ? (after.at(-1) ?? buttons.at(-1)) : after[0]
}
