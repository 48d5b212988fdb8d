import { unescape as percentDecode } from 'node:querystring'

/** The parts of an address that tell one page from another, decoded. */
export interface PageAddress {
  origin: string
  /** The path's segments, then `#` and those of a hash route such as `#/orders/7`. */
  segments: string[]
  query: Map<string, string>
}

export const ANY = '*'

function segmentsOf(path: string): string[] {
  // What follows a semicolon is a session id on older Java sites.
  return path
    .replace(/;[^/]*/g, '')
    .split('/')
    .filter(Boolean)
}

function encodedAddressOf(url: string): PageAddress {
  const parsed = URL.parse(url)
  if (!parsed || parsed.origin === 'null') return { origin: url, segments: [], query: new Map() }
  const [, routePath = '', routeQuery = ''] = /^#!?(\/[^?]*)\??(.*)$/.exec(parsed.hash) ?? []
  const route = segmentsOf(routePath)
  const pairs = [parsed.search.slice(1), routeQuery].flatMap((query) => query.split('&')).filter(Boolean)
  return {
    origin: parsed.origin,
    segments: [...segmentsOf(parsed.pathname), ...(route.length > 0 ? ['#', ...route] : [])],
    query: new Map(
      pairs.map((pair) => {
        const [key = '', ...value] = pair.replaceAll('+', '%20').split('=')
        return [percentDecode(key), value.join('=')]
      }),
    ),
  }
}

export function addressOf(url: string): PageAddress {
  const { origin, segments, query } = encodedAddressOf(url)
  return {
    origin,
    segments: segments.map((segment) => percentDecode(segment)),
    query: new Map([...query].map(([key, value]) => [key, percentDecode(value)])),
  }
}

function agrees(wanted: string, actual: string | undefined): boolean {
  return actual !== undefined && (wanted === ANY || percentDecode(wanted).toLowerCase() === actual.toLowerCase())
}

/** `*` stands for one segment or one query value. Query keys that the pattern does not name are ignored. */
export function isAtPage(pattern: string, url: string): boolean {
  const wanted = encodedAddressOf(pattern)
  const actual = addressOf(url)
  return (
    wanted.origin === actual.origin &&
    wanted.segments.length === actual.segments.length &&
    wanted.segments.every((segment, index) => agrees(segment, actual.segments[index])) &&
    [...wanted.query].every(([key, value]) => agrees(value, actual.query.get(key)))
  )
}
