import 'layui/dist/css/layui.css'
import 'layui/dist/layui.js'

const item = (label, control) =>
  `<div class="layui-form-item"><label class="layui-form-label">${label}</label><div class="layui-input-block">${control}</div></div>`
document.getElementById('app').innerHTML = `<h1>设备登记</h1><form class="layui-form" style="width: 560px">
  ${item('设备名', '<input name="name" lay-verify="required" class="layui-input">')}
  ${item('机房', '<select name="room"><option value="">请选择</option><option>北京</option><option>上海</option><option>深圳</option></select>')}
  ${item('购入日期', '<input name="bought" id="bought" class="layui-input">')}
  ${item('用途', '<input type="checkbox" name="test" title="测试"><input type="checkbox" name="live" title="生产">')}
  ${item('产权', '<input type="radio" name="owner" value="自有" title="自有" checked><input type="radio" name="owner" value="租赁" title="租赁">')}
  ${item('联网', '<input type="checkbox" name="online" lay-skin="switch">')}
  ${item('', '<button class="layui-btn" lay-submit lay-filter="save">保存</button>')}
</form><table id="devices"></table>`

layui.use(() => {
  const { form, laydate, layer, table } = layui
  form.render()
  laydate.render({ elem: '#bought', value: '2030-03-10' })
  form.on('submit(save)', ({ field }) => {
    post('device', field).then(() => layer.msg('登记成功'))
    return false
  })
  table.render({
    elem: '#devices',
    page: true,
    limit: 5,
    data: Array.from({ length: 12 }, (_, index) => ({ id: `SB-${index + 1}`, room: ['北京', '上海'][index % 2] })),
    cols: [
      [
        { field: 'id', title: '编号' },
        { field: 'room', title: '机房' },
        { title: '操作', templet: () => '<a class="layui-btn layui-btn-xs" lay-event="repair">报修</a>' },
      ],
    ],
  })
  table.on('tool(devices)', ({ data }) => {
    layer.prompt({ title: `${data.id} 的故障` }, (fault, index) => {
      post('repair', { id: data.id, fault })
      layer.close(index)
    })
  })
})
