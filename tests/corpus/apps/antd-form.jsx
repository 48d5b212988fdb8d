import { UploadOutlined } from '@ant-design/icons'
import {
  App,
  Button,
  Cascader,
  Checkbox,
  ConfigProvider,
  DatePicker,
  Form,
  Input,
  InputNumber,
  Radio,
  Select,
  Switch,
  Upload,
} from 'antd'
import zhCN from 'antd/es/locale/zh_CN'
import 'dayjs/locale/zh-cn'
import { createRoot } from 'react-dom/client'

const option = (label, ...children) => ({ label, value: label, ...(children.length && { children }) })
const city = (name, ...districts) => option(name, ...districts.map((district) => option(district)))
const regions = [
  option('浙江', city('杭州', '西湖', '滨江'), city('宁波', '海曙', '鄞州')),
  option('江苏', city('南京', '玄武', '鼓楼'), city('苏州', '姑苏', '吴中')),
]
const owners = Array.from({ length: 200 }, (_, index) => option(`员工 ${index + 1}`))

function SupplierForm() {
  const { message } = App.useApp()
  async function submit({ date, files, ...values }) {
    await post('supplier', { ...values, date: date?.format('YYYY-MM-DD'), files: files?.map((file) => file.name) })
    message.success('供应商已保存')
  }
  return (
    <Form labelCol={{ span: 4 }} wrapperCol={{ span: 12 }} onFinish={submit}>
      <h1>新建供应商</h1>
      <Form.Item label="名称" name="name" rules={[{ required: true, message: '请输入供应商名称' }]}>
        <Input />
      </Form.Item>
      <Form.Item label="密码" name="password">
        <Input.Password />
      </Form.Item>
      <Form.Item label="类别" name="category">
        <Select placeholder="请选择" options={['原料', '物流', '服务'].map((label) => option(label))} />
      </Form.Item>
      <Form.Item label="负责人" name="owner">
        <Select showSearch options={owners} />
      </Form.Item>
      <Form.Item label="地区" name="region">
        <Cascader options={regions} />
      </Form.Item>
      <Form.Item label="签约日期" name="date">
        <DatePicker />
      </Form.Item>
      <Form.Item label="账期" name="days" initialValue={30}>
        <InputNumber min={0} max={180} />
      </Form.Item>
      <Form.Item label="等级" name="grade">
        <Radio.Group options={['甲', '乙', '丙']} />
      </Form.Item>
      <Form.Item label="启用" name="active">
        <Switch />
      </Form.Item>
      <Form.Item label="合同" name="files" valuePropName="fileList" getValueFromEvent={(event) => event.fileList}>
        <Upload action="/api/upload">
          <Button icon={<UploadOutlined />}>选择文件</Button>
        </Upload>
      </Form.Item>
      <Form.Item name="agreed" valuePropName="checked" wrapperCol={{ offset: 4 }}>
        <Checkbox>资料已核对</Checkbox>
      </Form.Item>
      <Form.Item wrapperCol={{ offset: 4 }}>
        <Button type="primary" htmlType="submit">
          保存
        </Button>
      </Form.Item>
    </Form>
  )
}

createRoot(document.getElementById('app')).render(
  <ConfigProvider locale={zhCN}>
    <App>
      <SupplierForm />
    </App>
  </ConfigProvider>,
)
