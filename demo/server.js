// A small back office to try the plugin on. It listens on loopback only and holds nothing of value.
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { Orders, readOrder } from './orders.js'
import { loginPage, notFoundPage, orderFormPage, ordersPage } from './pages.js'

export const USERS = ['admin', 'clerk', '店员']
export const PASSWORD = 'open-sesame'
const NOTICES = ['created', 'saved', 'deleted']
const stylesheet = readFileSync(new URL('style.css', import.meta.url))

const page = (markup, status = 200) => ({
  status,
  headers: { 'content-type': 'text/html; charset=utf-8' },
  body: markup.text,
})
const redirect = (location, headers) => ({ status: 303, headers: { location, ...headers } })

// A session cookie, with no expiry. It holds the name itself so that a sign-in outlasts a restart of the demo.
const sessionCookie = (value) => ({ 'set-cookie': `demo_user=${value}; Path=/; HttpOnly; SameSite=Lax` })
const userOf = (cookies = '') =>
  USERS.find((user) => cookies.split('; ').includes(`demo_user=${encodeURIComponent(user)}`))

function signIn({ form, query }) {
  const wanted = (form ?? query).get('next') ?? ''
  const next = /^\/orders[!-~]*$/.test(wanted) ? wanted : '/orders'
  if (USERS.includes(form?.get('username')) && form.get('password') === PASSWORD) {
    return redirect(next, sessionCookie(encodeURIComponent(form.get('username'))))
  }
  return page(loginPage({ users: USERS, password: PASSWORD, next, failed: form !== undefined }))
}

function listOrders({ user, query }, orders) {
  const done = NOTICES.find((notice) => query.has(notice))
  const found = orders.search(query.get('q')?.trim() ?? '', Number.parseInt(query.get('page'), 10))
  return page(ordersPage(user, found, done && `Order ${Number(query.get(done))} ${done}.`))
}

function editOrder({ user, form }, orders, order) {
  if (!form) return page(orderFormPage(user, order ?? { quantity: 1 }))
  const { fields, errors } = readOrder(form)
  if (Object.keys(errors).length > 0) return page(orderFormPage(user, { ...fields, id: order?.id }, errors))
  if (!order) return redirect(`/orders?created=${orders.add({ ...fields, createdBy: user }).id}`)
  Object.assign(order, fields)
  return redirect(`/orders?saved=${order.id}`)
}

function respond(request, orders) {
  const { path, url, user, form } = request
  if (path === '/style.css') return { status: 200, headers: { 'content-type': 'text/css' }, body: stylesheet }
  if (path === '/login') return signIn(request)
  if (path === '/') return redirect('/orders')
  if (!user) return redirect(`/login?${new URLSearchParams({ next: url })}`)
  if (path === '/logout' && form) return redirect('/login', sessionCookie('; Max-Age=0'))
  if (path === '/orders') return listOrders(request, orders)
  if (path === '/orders/new') return editOrder(request, orders)

  const [, id, action] = path.match(/^\/orders\/(\d+)\/(edit|delete)$/) ?? []
  const order = orders.get(Number(id))
  if (order && action === 'edit') return editOrder(request, orders, order)
  if (order && form) {
    orders.remove(order)
    return redirect(`/orders?deleted=${order.id}`)
  }
  return page(notFoundPage(user), 404)
}

async function readRequest(req) {
  const { pathname: path, searchParams: query } = new URL(req.url, 'http://demo')
  const form = req.method === 'POST' ? new URLSearchParams(await text(req)) : undefined
  return { url: req.url, path, query, form, user: userOf(req.headers.cookie) }
}

/** Starts the demo. `orders` is its live data, oldest first. */
export async function serveDemo(port = 0) {
  const orders = new Orders()
  const server = createServer((req, res) => {
    readRequest(req)
      .then((request) => respond(request, orders))
      .then(({ status, headers, body }) => res.writeHead(status, { 'cache-control': 'no-store', ...headers }).end(body))
      .catch((error) => res.writeHead(400).end(error.message))
  })
  await once(server.listen(port, '127.0.0.1'), 'listening')
  const origin = `http://127.0.0.1:${server.address().port}`
  return { url: (path = '') => origin + path, orders: orders.all, close: () => server.close().closeAllConnections() }
}
