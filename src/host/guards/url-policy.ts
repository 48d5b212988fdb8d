import { BlockList, isIP } from 'node:net'
import { hostname, networkInterfaces } from 'node:os'
import { type DomainRule, hostOf, matchesDomain, parseDomainEntry, portOf } from '../../protocol/domains.ts'

export interface DomainLists {
  allowedDomains: readonly string[]
  blockedDomains: readonly string[]
}

export type Refusal = 'scheme' | 'own-port' | 'blocked' | 'not-allowed'

/** Why the model may not open or read `url`, if so. `ownPorts` are DSH's port and the browsers' debug ports. */
export function refusalOf(url: URL, lists: DomainLists, ownPorts: readonly number[]): Refusal | undefined {
  if (url.protocol === 'about:' && url.pathname === 'blank') return undefined
  if (!isWebUrl(url)) return 'scheme'
  if (ownPorts.includes(portOf(url)) && isThisMachine(hostOf(url))) return 'own-port'
  const covers = (rule: DomainRule): boolean => matchesDomain(rule, url)
  if (blockingRules(lists).some(covers)) return 'blocked'
  if (lists.allowedDomains.length > 0 && !rulesOf(lists.allowedDomains).some(covers)) return 'not-allowed'
  return undefined
}

export function isWebUrl(url: URL): boolean {
  return url.protocol === 'http:' || url.protocol === 'https:'
}

const parsedLists = new WeakMap<readonly string[], DomainRule[]>()

/** The settings card refuses a senseless entry by name. In a file edited by hand it matches nothing. */
function rulesOf(entries: readonly string[], tidy = (entry: string) => entry): DomainRule[] {
  return parsedLists.getOrInsertComputed(entries, () => entries.flatMap((entry) => parseDomainEntry(tidy(entry)) ?? []))
}

/** A page's address in the list blocks its whole site, which is safer than blocking nothing. */
export function blockingRules({ blockedDomains }: DomainLists): DomainRule[] {
  return rulesOf(blockedDomains, (entry) => entry.replace(/(?<=[^/:])[/?#].*/, ''))
}

/** URL parsing has already turned `127.1`, `0x7f000001` and the like into dotted form. */
function isThisMachine(host: string): boolean {
  const address = host.replace(/^\[|\]$/g, '')
  if (isIP(address) === 0) {
    const machine = hostname().toLowerCase()
    return (
      /(^|\.)localhost6?(\.localdomain6?)?$|^ip6-(localhost|loopback)$/.test(host) ||
      [machine, `${machine}.local`].includes(host)
    )
  }
  const own = new BlockList()
  own.addSubnet('127.0.0.0', 8)
  own.addAddress('0.0.0.0')
  own.addRange('::', '::1', 'ipv6')
  for (const card of Object.values(networkInterfaces()).flatMap((cards) => cards ?? [])) {
    own.addAddress(card.address, familyOf(card.address))
  }
  return own.check(address, familyOf(address))
}

function familyOf(address: string): 'ipv4' | 'ipv6' {
  return isIP(address) === 6 ? 'ipv6' : 'ipv4'
}
