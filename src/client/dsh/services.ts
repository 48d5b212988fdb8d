import type { ComponentType } from 'react'
import { languageOfTag } from '../../protocol/language.ts'
import { language } from '../i18n.ts'
import { Store } from '../store.ts'
import type { Context, Services, SessionList } from './types.ts'

/** The services that this host has at the moment. Requiring one that it lacks would replace DSH's page with an error. */
export const services: Partial<Services> = {}

export const sessionList = new Store<SessionList>({ byId: {} })

export function followServices(context: Context): void {
  for (const name of ['sessions', 'conversation', 'sidebarRight'] as const) {
    context.inject([name], (scope) =>
      scope.effect(() => {
        Object.assign(services, { [name]: scope[name] })
        return () => delete services[name]
      }),
    )
  }
  context.inject(['locale'], (scope) => {
    const follow = (): void => language.set(languageOfTag(scope.locale.getLocale().active))
    follow()
    scope.effect(() => scope.locale.subscribe(follow))
  })
  context.inject(['sessions'], (scope) => {
    const follow = (): void => sessionList.set(scope.sessions.list.getSnapshot())
    follow()
    scope.effect(() => scope.sessions.list.subscribe(follow))
  })
}

/** Puts a component in a slot, if this host has that slot. */
export function fillSlot<Props>(
  { slots }: Context,
  entry: Parameters<Context['slots']['register']>[0],
  component: ComponentType<Props>,
  onFilled?: () => void,
): void {
  slots.inject(entry.name, () => {
    const dispose = slots.register(entry, component as ComponentType<never>)
    onFilled?.()
    return dispose
  })
}
