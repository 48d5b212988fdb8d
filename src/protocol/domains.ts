/** One entry of `allowedDomains` or `blockedDomains`. It covers the host and every name under it. */
export interface DomainRule {
  /** As URLs spell it: lower case, punycode, IPv6 in brackets. */
  host: string
  /** Absent for any port. */
  port?: number
}

const ENTRY = /^(?:(?:https?|\*):\/\/)?(?:\*?\.)?(\[[\da-f:.]+\]|[^\s/\\?#@:*,;%]+)(?::(\d{1,5}))?(?:\/\*?)?$/i
const HOST = /^(?:\[.+\]|(?!-)[a-z\d_-]{1,63}(?:\.(?!-)[a-z\d_-]{1,63})*)$/
const IPV4 = /^\d+(?:\.\d+){3}$/

/**
 * Reads an entry as people type it: `Example.com`, `https://example.com/`, `*.example.com`, `example.com:8443`,
 * `例子。中国`. Gives `undefined` for anything else, a path included: the lists cover whole sites.
 */
export function parseDomainEntry(entry: string): DomainRule | undefined {
  const [, name, port] = ENTRY.exec(entry.normalize('NFKC').trim()) ?? []
  if (name === undefined || !URL.canParse(`http://${name}`)) return undefined
  const host = hostOf(new URL(`http://${name}`))
  // URLs read `8080` and `192.168.1` as addresses, but nobody who types them means that.
  const shortAddress = IPV4.test(host) && name.split(/[.。]/).filter(Boolean).length !== 4
  if (!HOST.test(host) || shortAddress) return undefined
  if (port === undefined) return { host }
  return Number(port) >= 1 && Number(port) <= 65535 ? { host, port: Number(port) } : undefined
}

export function matchesDomain(rule: DomainRule, url: URL): boolean {
  const host = hostOf(url)
  return (host === rule.host || host.endsWith(`.${rule.host}`)) && (rule.port ?? portOf(url)) === portOf(url)
}

/** `example.com.` is the same site as `example.com`. */
export function hostOf(url: URL): string {
  return url.hostname.replace(/\.+$/, '')
}

export function portOf(url: URL): number {
  return Number(url.port || (url.protocol === 'https:' ? 443 : 80))
}
