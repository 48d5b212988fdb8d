import Vant, { showToast } from 'vant'
import 'vant/lib/index.css'
import { createApp } from 'vue'

const template = `<van-nav-bar title="预约取件" />
<van-form @submit="save">
  <van-field v-model="pickup.name" label="联系人" :rules="[{ required: true, message: '请填写联系人' }]" />
  <van-field v-model="pickup.city" label="城市" placeholder="选择城市" is-link readonly @click="choosing = true" />
  <van-field label="件数"><template #input><van-stepper v-model="pickup.count" /></template></van-field>
  <van-field label="保价"><template #input><van-switch v-model="pickup.insured" /></template></van-field>
  <van-field label="时段"><template #input>
    <van-radio-group v-model="pickup.time" direction="horizontal"><van-radio name="上午">上午</van-radio><van-radio name="下午">下午</van-radio></van-radio-group>
  </template></van-field>
  <van-field label="评分"><template #input><van-rate v-model="pickup.stars" /></template></van-field>
  <van-button block type="primary" native-type="submit">保存</van-button>
</van-form>
<van-popup v-model:show="choosing" position="bottom"><van-picker :columns="cities" @confirm="choose" @cancel="choosing = false" /></van-popup>`

createApp({
  template,
  data: () => ({
    pickup: { count: 1, insured: false, time: '上午', stars: 0 },
    choosing: false,
    cities: ['杭州', '宁波', '温州', '绍兴'].map((text) => ({ text, value: text })),
  }),
  methods: {
    choose({ selectedValues }) {
      this.pickup.city = selectedValues[0]
      this.choosing = false
    },
    async save() {
      await post('pickup', this.pickup)
      showToast('预约成功')
    },
  },
})
  .use(Vant)
  .mount('#app')
