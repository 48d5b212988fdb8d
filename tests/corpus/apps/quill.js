import Quill from 'quill'
import 'quill/dist/quill.snow.css'

document.getElementById('app').innerHTML =
  '<h1>Release note</h1><div id="editor"><p>Old draft</p></div><button id="save">Save</button>'
const quill = new Quill('#editor', { theme: 'snow', placeholder: 'Write the note' })
document.getElementById('save').onclick = () => post('note', quill.getContents().ops)
