import { DeleteOutlined } from '@ant-design/icons'
import { App, Button, Form, Input, InputNumber, Modal, Popconfirm, Space, Table, Tag } from 'antd'
import { useState } from 'react'
import { createRoot } from 'react-dom/client'

const customers = ['Acme', 'Globex', 'Initech', 'Umbrella', 'Hooli', 'Stark', 'Wayne']
const initialOrders = Array.from({ length: 60 }, (_, index) => ({
  id: `SO-${1001 + index}`,
  customer: customers[index % customers.length],
  quantity: ((index * 37) % 90) + 1,
  status: index % 3 ? 'Open' : 'Shipped',
}))

function Orders() {
  const { message } = App.useApp()
  const [orders, setOrders] = useState(initialOrders)
  const [edited, setEdited] = useState()
  const [form] = Form.useForm()

  async function save(values) {
    await post('order', { id: edited.id, ...values })
    setOrders(orders.map((order) => (order === edited ? { ...order, ...values } : order)))
    setEdited(undefined)
    message.success(`Saved ${edited.id}`)
  }
  async function remove({ id }) {
    await post('order-deleted', { id })
    setOrders(orders.filter((order) => order.id !== id))
  }
  const actions = (_, order) => (
    <Space>
      <Button type="link" onClick={() => setEdited(order)}>
        Edit
      </Button>
      <Popconfirm title={`Delete ${order.id}?`} onConfirm={() => remove(order)}>
        <Button danger icon={<DeleteOutlined />} />
      </Popconfirm>
    </Space>
  )
  const columns = [
    { title: 'Order', dataIndex: 'id' },
    {
      title: 'Customer',
      dataIndex: 'customer',
      filters: customers.map((text) => ({ text, value: text })),
      onFilter: (value, order) => order.customer === value,
    },
    { title: 'Quantity', dataIndex: 'quantity', sorter: (a, b) => a.quantity - b.quantity },
    { title: 'Status', dataIndex: 'status', render: (status) => <Tag>{status}</Tag> },
    { title: 'Actions', render: actions },
  ]
  return (
    <>
      <h1>Orders</h1>
      <Table rowKey="id" size="small" columns={columns} dataSource={orders} rowSelection={{}} />
      <Modal
        title={`Edit ${edited?.id ?? ''}`}
        open={!!edited}
        onOk={form.submit}
        onCancel={() => setEdited(undefined)}
        destroyOnHidden
      >
        <Form form={form} layout="vertical" initialValues={edited} onFinish={save} clearOnDestroy>
          <Form.Item label="Customer" name="customer">
            <Input />
          </Form.Item>
          <Form.Item label="Quantity" name="quantity">
            <InputNumber min={1} />
          </Form.Item>
        </Form>
      </Modal>
    </>
  )
}

createRoot(document.getElementById('app')).render(
  <App>
    <Orders />
  </App>,
)
