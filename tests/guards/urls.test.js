import { hostname } from 'node:os'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { checkUrl, isReadable, parseAddress } from '../../src/host/guards/urls.ts'
import { matchesDomain, parseDomainEntry } from '../../src/protocol/domains.ts'

const OWN_PORT = 40123
const workspaceWith = (lists) => ({
  settings: { get: () => ({ allowedDomains: [], blockedDomains: [], ...lists }) },
  ownPorts: () => [OWN_PORT],
})
const covers = (entry, url) => matchesDomain(parseDomainEntry(entry), new URL(url))

describe('a list entry', () => {
  test.each([
    [' Example.COM ', { host: 'example.com' }],
    ['https://example.com/', { host: 'example.com' }],
    ['*://*.example.com/*', { host: 'example.com' }],
    ['.example.com.', { host: 'example.com' }],
    ['https://example.com:443', { host: 'example.com', port: 443 }],
    ['ｅｘａｍｐｌｅ．ｃｏｍ：８０８０', { host: 'example.com', port: 8080 }],
    ['例子。测试', { host: 'xn--fsqu00a.xn--0zwm56d' }],
    ['[::1]:3000', { host: '[::1]', port: 3000 }],
    ['192.0.2.7', { host: '192.0.2.7' }],
    ['intranet', { host: 'intranet' }],
  ])('%j is understood', (entry, rule) => expect(parseDomainEntry(entry)).toEqual(rule))

  test.each([
    ...['', '*', 'https://', 'a.com, b.com', 'a.com，b.com', 'a b.com', 'ex*.com', 'example..com', '-a.com'],
    ...['a.com/admin', 'me@a.com', 'ftp://a.com', 'a.com:0', 'a.com:70000', '8080', '192.168.1', '999.1.1.1'],
  ])('%j is senseless', (entry) => expect(parseDomainEntry(entry)).toBeUndefined())

  test('covers its site and subdomains however it is typed, and no look-alike', async () => {
    const spellings = [(d) => d, (d) => d.toUpperCase(), (d) => `https://${d}/`, (d) => `*.${d}`, (d) => ` ${d}. `]
    const domains = fc.domain().filter((domain) => URL.canParse(`http://${domain}`) && !domain.includes('xn--'))
    await fc.assert(
      fc.property(domains, fc.constantFrom(...spellings), (domain, spell) => {
        const inside = [`https://${domain}/`, `http://a.b.${domain}:81/x`, `https://${domain}./`]
        const outside = [
          `http://x${domain}`,
          `http://${domain}.test1`,
          `http://${domain}@a.test1`,
          `http://a.test1/${domain}`,
        ]
        for (const url of inside) expect(covers(spell(domain), url), url).toBe(true)
        for (const url of outside) expect(covers(spell(domain), url), url).toBe(false)
      }),
      { seed: 5 },
    )
  })

  test('with a port covers only that port', () => {
    expect(covers('a.test:443', 'https://a.test/')).toBe(true)
    expect(covers('a.test:443', 'http://a.test/')).toBe(false)
  })

  test('that is accepted always covers the host that it names', async () => {
    const entries = fc.string({ unit: fc.constantFrom(...'aZ09.-_*:/[]@ 例。%', 'http://', 'xn--'), maxLength: 12 })
    await fc.assert(
      fc.property(entries, (entry) => {
        const rule = parseDomainEntry(entry)
        if (rule) expect(covers(entry, `http://${rule.host}:${rule.port ?? 80}/`)).toBe(true)
      }),
      { seed: 5, numRuns: 2000 },
    )
  })
})

describe('an address', () => {
  test.each([
    ['example.com/a?b=c:1', 'https://example.com/a?b=c:1'],
    ['localhost:3000', 'http://localhost:3000/'],
    ['192.0.2.7/admin', 'http://192.0.2.7/admin'],
    ['[::1]/', 'http://[::1]/'],
    ['example.com:8443', 'https://example.com:8443/'],
    ['example.com:8080', 'http://example.com:8080/'],
    ['/orders', undefined],
    ['two words', undefined],
  ])('%s is read as %s', (address, href) => expect(parseAddress(address)?.href).toBe(href))

  test.each([
    'file:///a',
    'C:\\a.html',
    'chrome://version',
    'data:text/html,a',
    ' JavaScript:1',
    'view-source:http://a.test',
    'about:version',
  ])('%s is refused', (address) => expect(() => checkUrl(workspaceWith(), address)).toThrow(/^url-blocked/))

  test.each([
    ...[
      'localhost',
      'LOCALHOST.',
      'a.localhost',
      '127.0.0.1',
      '127.9.9.9',
      '127.1',
      '2130706433',
      '0x7f.1',
      '0177.0.0.1',
    ],
    ...[
      '0.0.0.0',
      '0',
      '[::1]',
      '[::]',
      '[0:0:0:0:0:0:0:1]',
      '[::ffff:127.0.0.1]',
      'me@localhost',
      '①②⑦.0.0.1',
      hostname(),
    ],
  ])('on %s is refused at our own ports only', (host) => {
    expect(() => checkUrl(workspaceWith(), `http://${host}:0${OWN_PORT}/`)).toThrow(/^url-blocked/)
    expect(checkUrl(workspaceWith(), `http://${host}:${OWN_PORT + 1}/`)).toContain(`:${OWN_PORT + 1}/`)
  })

  test('on another machine may use the same port number', () => {
    expect(checkUrl(workspaceWith(), `http://a.test:${OWN_PORT}`)).toBe(`http://a.test:${OWN_PORT}/`)
  })

  test('in both lists is blocked', () => {
    const workspace = workspaceWith({ allowedDomains: ['a.test'], blockedDomains: ['admin.a.test'] })
    expect(checkUrl(workspace, 'www.a.test')).toBe('https://www.a.test/')
    expect(() => checkUrl(workspace, 'admin.a.test')).toThrow(/blockedDomains/)
    expect(() => checkUrl(workspace, 'b.test')).toThrow(/allowedDomains/)
  })

  test("is blocked by a hand-written entry that names one of its site's pages", () => {
    const workspace = workspaceWith({ blockedDomains: ['https://a.test/pay?x=1'] })
    expect(() => checkUrl(workspace, 'a.test')).toThrow(/blockedDomains/)
  })

  test('is refused if the allow-list holds nothing that makes sense', () => {
    expect(() => checkUrl(workspaceWith({ allowedDomains: ['a b'] }), 'a.test')).toThrow(/allowedDomains/)
  })
})

test('a frame is readable unless it belongs to a forbidden site', () => {
  const workspace = workspaceWith({ blockedDomains: ['b.test'] })
  const frames = ['about:srcdoc', '', 'blob:https://a.test/1', 'blob:https://b.test/1', 'https://b.test/', 'file:///a']
  expect(frames.map((url) => isReadable(workspace, url))).toEqual([true, true, true, false, false, false])
})
