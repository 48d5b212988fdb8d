export const PRODUCTS = { Keyboard: 299, Monitor: 1499, 'Desk lamp': 159, 龙井茶: 88, 保温杯: 129 }
export const STATUSES = ['New', 'Packed', 'Shipped']
const PAGE_SIZE = 10
const CUSTOMERS = [
  ['Harbour Books', '12 Quay Street, Bristol'],
  ['西湖茶庄', '杭州市西湖区龙井路18号'],
  ['Maple Studio', '40 King Street, Toronto'],
  ['青松科技', '北京市海淀区中关村大街27号'],
  ['Orchard Café', '7 Mill Lane, Dublin'],
  ['海风物流', '上海市浦东新区港城路300号'],
  ['Summit Cycles', '95 Pine Avenue, Denver'],
]

/** Turns a posted form into an order's fields, with a message for each field that is wrong. */
export function readOrder(form) {
  const text = (name) => form.get(name)?.trim() ?? ''
  const fields = {
    customer: text('customer'),
    product: text('product'),
    quantity: Number(text('quantity')),
    address: text('address'),
    deliverBy: text('deliverBy'),
    express: form.has('express'),
    note: text('note'),
    status: STATUSES.includes(text('status')) ? text('status') : 'New',
  }
  const errors = {}
  if (!fields.customer) errors.customer = 'Enter the customer.'
  if (!Object.hasOwn(PRODUCTS, fields.product)) errors.product = 'Choose a product.'
  if (!Number.isInteger(fields.quantity) || fields.quantity < 1 || fields.quantity > 999) {
    errors.quantity = 'Enter a whole number from 1 to 999.'
  }
  return { fields, errors }
}

/** The demo's data. It lives in memory, so every start begins with the same 42 orders. */
export class Orders {
  all = []
  #lastId = 1000

  constructor() {
    const products = Object.keys(PRODUCTS)
    for (let n = 0; n < 42; n++) {
      const [customer, address] = CUSTOMERS[n % CUSTOMERS.length]
      const status = n < 30 ? 'Shipped' : STATUSES[n % 2]
      this.add({ customer, address, product: products[n % products.length], quantity: 1 + ((n * 5) % 9), status })
    }
  }

  add(fields) {
    const order = { id: ++this.#lastId, ...fields }
    this.all.push(order)
    return order
  }

  get(id) {
    return this.all.find((order) => order.id === id)
  }

  remove(order) {
    this.all.splice(this.all.indexOf(order), 1)
  }

  /** One page of the orders that match, newest first. */
  search(query, wantedPage) {
    const words = query.toLowerCase()
    const matches = this.all
      .filter(({ id, customer, product, status }) =>
        [id, customer, product, status].join(' ').toLowerCase().includes(words),
      )
      .reverse()
    const pages = Math.max(1, Math.ceil(matches.length / PAGE_SIZE))
    const page = Math.min(Math.max(1, wantedPage || 1), pages)
    return { query, page, pages, total: matches.length, rows: matches.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE) }
  }
}
