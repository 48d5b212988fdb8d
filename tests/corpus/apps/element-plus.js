import ElementPlus, { ElMessage, ElMessageBox } from 'element-plus'
import 'element-plus/dist/index.css'
import zhCn from 'element-plus/es/locale/lang/zh-cn'
import { createApp } from 'vue'

const template = `<h1>请假申请</h1>
<el-tabs model-value="form">
  <el-tab-pane label="新申请" name="form">
    <el-form ref="form" :model="leave" label-width="100px" style="width: 560px">
      <el-form-item label="事由" prop="reason" :rules="{ required: true, message: '请填写事由' }"><el-input v-model="leave.reason" /></el-form-item>
      <el-form-item label="类型"><el-select v-model="leave.kind"><el-option v-for="kind in ['年假', '病假', '调休']" :value="kind" /></el-select></el-form-item>
      <el-form-item label="开始日期"><el-date-picker v-model="leave.start" value-format="YYYY-MM-DD" /></el-form-item>
      <el-form-item label="天数"><el-input-number v-model="leave.days" :min="1" /></el-form-item>
      <el-form-item label="时段"><el-radio-group v-model="leave.part"><el-radio value="全天">全天</el-radio><el-radio value="上午">上午</el-radio></el-radio-group></el-form-item>
      <el-form-item label="通知"><el-checkbox-group v-model="leave.notify"><el-checkbox v-for="who in ['主管', '人事']" :value="who" :label="who" /></el-checkbox-group></el-form-item>
      <el-form-item label="加急"><el-switch v-model="leave.urgent" /></el-form-item>
      <el-form-item><el-button type="primary" @click="save">保存</el-button></el-form-item>
    </el-form>
  </el-tab-pane>
  <el-tab-pane label="历史记录" name="history">
    <el-table :data="history">
      <el-table-column prop="id" label="单号" /><el-table-column prop="kind" label="类型" />
      <el-table-column label="操作"><template #default="{ row }"><el-button link @click="withdraw(row)">撤回</el-button></template></el-table-column>
    </el-table>
  </el-tab-pane>
</el-tabs>`

createApp({
  template,
  data: () => ({
    leave: { days: 1, part: '全天', notify: [], urgent: false },
    history: ['年假', '病假', '调休'].map((kind, index) => ({ id: `QJ-${index + 1}`, kind })),
  }),
  methods: {
    save() {
      this.$refs.form.validate(async (valid) => {
        if (!valid) return
        await post('leave', this.leave)
        ElMessage.success('申请已保存')
      })
    },
    withdraw({ id }) {
      ElMessageBox.confirm(`撤回 ${id} 吗？`, '提示', {
        callback: (action) => action === 'confirm' && post('withdrawn', { id }),
      })
    },
  },
})
  .use(ElementPlus, { locale: zhCn })
  .mount('#app')
