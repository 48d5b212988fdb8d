import Schema from '@deepseek-ai/schemastery'
import { BrowserError } from '../../cdp/errors.ts'
import { DEFAULT_SETTINGS, SETTINGS_NAMESPACE } from '../../protocol/settings.ts'
import type { Log } from '../plugin.ts'
import { SettingsStore } from '../settings/store.ts'
import type { Context } from './types.ts'

/** DSH drops a whole section, or the plugin, over one bad value. So its schema takes anything and the store checks. */
function schema(volatile: boolean): Schema {
  const fields = Object.entries(DEFAULT_SETTINGS).map(([key, value]) => {
    const field = Schema.any().default(value)
    return [key, volatile ? field.volatile() : field]
  })
  return Schema.object(Object.fromEntries(fields))
}

export const Config = schema(true)

/** Volatile fields arrive as references, which newer hosts update in place. */
function currentValues(config: object): object {
  const entries = Object.entries(config).map(([key, field]) => [
    key,
    typeof field?.get === 'function' ? field.get() : field,
  ])
  return Object.fromEntries(entries)
}

/** Before 0.1.7 the values live in a namespace of `settings.yaml`; from then on in the plugin's own config. */
export function connectSettings(ctx: Context, config: object, log: Log): SettingsStore {
  let stored = (): object => currentValues(config)
  const reload = (): void => store.load(stored())
  const store = new SettingsStore(async (patch) => {
    const service = ctx.get('settings')
    if (!service) throw new BrowserError('file-error', 'this DSH profile stores no settings', 'Edit its patch file.')
    await service.update(SETTINGS_NAMESPACE, patch)
    reload()
  }, log)

  reload()
  ctx.on('loader/volatile-update', reload)
  ctx.inject(['settings'], (child) => {
    const { settings } = child
    if (settings.register) {
      const section = settings.register(SETTINGS_NAMESPACE, schema(false), { base: currentValues(config) })
      stored = () => section.get()
      child.effect(() => section.watch(reload))
      reload()
    }
    child.effect(() => settings.configure?.({ auto: false }, ctx.fiber) ?? (() => {}))
  })
  return store
}
