import { PASSWORD, serveDemo } from '../../demo/server.js'
import { onCleanUp } from './cleanup.js'

/** The bundled back office, on a free port. */
export async function startDemo() {
  const demo = await serveDemo()
  onCleanUp(demo.close)
  return {
    ...demo,
    password: PASSWORD,
    /** Signs in through the tools, in the conversation's current tab, and gives the last result. */
    async signIn(chat, user = 'admin') {
      await chat.call('navigate', { url: demo.url('/login') })
      await chat.call('type', { name: 'Username', text: user })
      return chat.call('type', { name: 'Password', text: PASSWORD, submit: true })
    },
  }
}
