// A stand-in for the page of a DSH from 0.1.7 on: React 19, a right sidebar and a plugins page.
// It loads the real client bundle and notes what that asks of it in `host.calls`.
import * as React from 'react'
import * as jsxRuntime from 'react/jsx-runtime'
import * as ReactDOM from 'react-dom'
import { createRoot } from 'react-dom/client'

const SLOTS = [
  'conversation.input.left',
  'sidebar.right.pane.tab',
  'plugins.bundle.config',
  'tool.call.toolview',
  'shell.overlay',
]
const shared = { react: React, 'react/jsx-runtime': jsxRuntime, 'react-dom': ReactDOM }
const observable = (getSnapshot) => ({ getSnapshot, subscribe: () => () => {} })

const entries = new Set()
const disposers = []
const waiting = new Set()
const provided = {}
const root = createRoot(document.getElementById('root'))
const host = {
  calls: [],
  onScreen: 's1',
  open: false,
  visible: true,
  settings: false,
  call: undefined,
  tabType: undefined,
}

function slot(name, key, props) {
  const entry = [...entries].find((each) => each.name === name && each.key === key)
  return entry && React.createElement(entry.component, props)
}

const useTabInfo = () => ({ tab: { visible: host.visible } })

function render() {
  const inputActions = { captureInsertion: () => ({ start: 3, end: 5, draftRev: 9 }) }
  const sidebar = host.open && slot('sidebar.right.pane.tab', host.tabType?.id, { sessionId: 's1', useTabInfo })
  root.render(
    React.createElement(
      'main',
      null,
      slot('conversation.input.left', undefined, { sessionId: 's1', inputActions }),
      React.createElement('aside', { style: { width: 500, height: 700 } }, sidebar),
      host.settings && slot('plugins.bundle.config', 'dsh-workspace-browser', { view: 'page' }),
      host.call && slot('tool.call.toolview', host.call.toolName, { sessionId: 's1', ...host.call }),
      slot('shell.overlay', undefined, {}),
    ),
  )
}

const SERVICES = {
  locale: { getLocale: () => ({ active: 'en' }), subscribe: () => () => {} },
  sessions: { list: observable(() => ({ byId: {} })), scope: (id) => ({ id }) },
  conversation: {
    input: {
      for: () => ({
        state: observable(() => ({ draft: 'a draft that holds a chip', draftRev: 9 })),
        insertReference: ({ ref }, span) => host.calls.push(['insertReference', ref, span]) > 0,
      }),
    },
  },
  sidebarRightTabs: {
    register(type) {
      host.tabType = type
      return () => host.set({ tabType: undefined })
    },
  },
  sidebarRight: {
    mounted: observable(() => host.onScreen),
    openTab(kind) {
      if (kind !== host.tabType?.kind) throw new Error(`unknown kind ${kind}`)
      host.set({ open: true })
    },
  },
}

const context = {
  slots: {
    inject: (name, register) => SLOTS.includes(name) && disposers.push(register()),
    register(options, component) {
      const entry = { ...options, component }
      entries.add(entry)
      return () => entries.delete(entry)
    },
  },
  inject: (names, use) => waiting.add({ names, use }),
  effect: (start) => disposers.push(start()),
  on() {},
}

Object.assign(host, {
  set(changes) {
    Object.assign(host, changes)
    render()
  },
  /** Services arrive after the plugin has been applied, as they may in DSH. */
  provide(names) {
    for (const name of names) provided[name] = SERVICES[name]
    for (const each of waiting) {
      if (each.names.every((name) => provided[name]) && waiting.delete(each)) each.use({ ...context, ...provided })
    }
    render()
  },
  unload() {
    for (const dispose of disposers.splice(0)) dispose()
    render()
  },
})

window.host = host
window.__ModuleLoader__ = {
  load({ factory }) {
    const plugin = factory((name) => shared[name])
    host.required = plugin.inject
    plugin.apply(context)
    render()
  },
}
