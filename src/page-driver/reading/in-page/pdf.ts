let fetching: AbortController | undefined

/** The PDF that this frame shows, fetched with the frame's own cookies; `undefined` if the address gives none now. */
export async function ownPdf(maxBytes: number): Promise<{ base64: string } | 'too-large' | undefined> {
  // One that a cancelled call left waiting holds the cache entry, and would delay this one by 20 s.
  fetching?.abort()
  fetching = new AbortController()
  const response = await fetch(location.href, { cache: 'force-cache', signal: fetching.signal }).catch(() => undefined)
  if (!response?.ok) return undefined
  if (Number(response.headers.get('content-length')) > maxBytes) {
    await response.body?.cancel()
    return 'too-large'
  }
  const blob = await response.blob()
  if (blob.size > maxBytes) return 'too-large'
  if (!(await blob.slice(0, 1024).text()).includes('%PDF-')) return undefined
  const reader = new FileReader()
  reader.readAsDataURL(blob)
  await new Promise((resolve) => reader.addEventListener('loadend', resolve))
  return { base64: String(reader.result).replace(/^.*?base64,/, '') }
}
