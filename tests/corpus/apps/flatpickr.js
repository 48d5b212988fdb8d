import flatpickr from 'flatpickr'
import 'flatpickr/dist/flatpickr.css'

document.getElementById('app').innerHTML = `<h1>Room booking</h1><form>
  <p><label>Arrival <input name="arrival"></label></p>
  <p><label>Invoice date <input name="invoice"></label></p>
  <button>Save</button></form>`
flatpickr('[name=arrival]', { defaultDate: '2030-03-10' })
flatpickr('[name=invoice]', { allowInput: true })
document.forms[0].onsubmit = (event) => {
  event.preventDefault()
  post('booking', Object.fromEntries(new FormData(event.target)))
}
