import { html } from './html.js'
import { PRODUCTS, STATUSES } from './orders.js'

function layout(title, user, content) {
  const menu = html`
    <nav aria-label="Main"><a href="/orders">Orders</a> <a href="/orders/new">New order</a></nav>
    <form method="post" action="/logout"><span>Signed in as ${user}</span> <button>Sign out</button></form>`
  return html`<!doctype html>
    <html lang="en">
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>${title} - Demo back office</title>
      <link rel="icon" href="data:,">
      <link rel="stylesheet" href="/style.css">
      <header><strong>Demo back office</strong>${user && menu}</header>
      <main><h1>${title}</h1>${content}</main>
    </html>`
}

export function loginPage({ users, password, next, failed }) {
  return layout(
    'Sign in',
    undefined,
    html`<form class="card narrow" method="post" action="/login">
      ${failed && html`<p class="error" role="alert">Wrong username or password.</p>`}
      <input type="hidden" name="next" value="${next}">
      <label>Username <input name="username" autocomplete="username" required></label>
      <label>Password <input name="password" type="password" autocomplete="current-password" required></label>
      <button class="primary">Sign in</button>
      <p class="hint">Use ${users.join(' or ')}, with the password <code>${password}</code></p>
    </form>`,
  )
}

function orderRow({ id, customer, product, quantity, status }) {
  return html`<tr>
    <td>${id}</td>
    <td>${customer}</td>
    <td>${product}</td>
    <td class="number">${quantity}</td>
    <td class="number">¥${(PRODUCTS[product] * quantity).toLocaleString('en')}</td>
    <td><span class="status ${status.toLowerCase()}">${status}</span></td>
    <td class="actions">
      <a href="/orders/${id}/edit">Edit</a>
      <form method="post" action="/orders/${id}/delete"><button class="danger">Delete</button></form>
    </td>
  </tr>`
}

export function ordersPage(user, { query, page, pages, total, rows }, notice) {
  const pageLink = (label, to) =>
    to >= 1 && to <= pages && html`<a href="/orders?${new URLSearchParams({ q: query, page: to })}">${label}</a>`
  const headings = html`<th>Order</th><th>Customer</th><th>Product</th><th class="number">Quantity</th>
    <th class="number">Total</th><th>Status</th><th>Actions</th>`
  return layout(
    'Orders',
    user,
    html`${notice && html`<p class="notice" role="status">${notice}</p>`}
    <form class="search" role="search" action="/orders">
      <input type="search" name="q" value="${query}" aria-label="Search orders" placeholder="Customer, product or number">
      <button>Search</button>
    </form>
    <div class="card table">
      <table>
        <thead><tr>${headings}</tr></thead>
        <tbody>${total ? rows.map(orderRow) : html`<tr><td colspan="7">No order matches.</td></tr>`}</tbody>
      </table>
    </div>
    <nav class="pager" aria-label="Pages">
      <span>Page ${page} of ${pages}, ${total} in all</span>
      ${pageLink('Previous', page - 1)} ${pageLink('Next', page + 1)}
    </nav>`,
  )
}

/** The form for a new order, or for changing one that has an id. */
export function orderFormPage(user, order, errors = {}) {
  const options = (values, chosen) =>
    values.map((value) => html`<option ${value === chosen && 'selected'}>${value}</option>`)
  const field = (name, label, control) => {
    const error = errors[name]
    const attributes = html`id="${name}" name="${name}" ${error && html`aria-invalid="true" aria-describedby="${name}-error"`}`
    return html`<div>
      <label for="${name}">${label}</label>${control(attributes, order[name])}
      ${error && html`<p class="error" id="${name}-error">${error}</p>`}
    </div>`
  }
  const input = (type) => (attributes, value) => html`<input ${attributes} type="${type}" value="${value}">`
  const select = (values) => (attributes, value) => html`<select ${attributes}>${options(values, value)}</select>`

  return layout(
    order.id ? `Edit order ${order.id}` : 'New order',
    user,
    html`<form class="card narrow" method="post">
      ${field('customer', 'Customer', input('text'))}
      ${field('product', 'Product', select(['Choose…', ...Object.keys(PRODUCTS)]))}
      ${field('quantity', 'Quantity', input('number'))}
      ${field('address', 'Address', input('text'))}
      ${field('deliverBy', 'Deliver by', input('date'))}
      ${order.id && field('status', 'Status', select(STATUSES))}
      ${field('note', 'Note', (attributes, value) => html`<textarea ${attributes} rows="2">${value}</textarea>`)}
      <label class="check"><input type="checkbox" name="express" ${order.express && 'checked'}> Express delivery</label>
      <div class="actions"><button class="primary">Save</button> <a href="/orders">Cancel</a></div>
    </form>`,
  )
}

export function notFoundPage(user) {
  return layout('Not found', user, html`<p>There is no such page or order.</p>`)
}
