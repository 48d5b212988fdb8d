import { javascript } from '@codemirror/lang-javascript'
import { basicSetup, EditorView } from 'codemirror'

document.getElementById('app').innerHTML =
  '<h1>Webhook script</h1><div id="editor"></div><button id="save">Save</button>'
const view = new EditorView({
  doc: 'function handle(event) {\n  return null\n}',
  extensions: [basicSetup, javascript()],
  parent: document.getElementById('editor'),
})
document.getElementById('save').onclick = () => post('script', { code: view.state.doc.toString() })
