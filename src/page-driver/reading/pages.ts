const TABLE_RULE = /^\|(?:-\|)+$/

/** Splits a line that no page can hold, after a sentence or a word where there is one. */
function piecesOf(line: string, maxBytes: number): string[] {
  const pieces: string[] = []
  const room = new Uint8Array(maxBytes)
  for (let rest = line; rest;) {
    const { read } = new TextEncoder().encodeInto(rest, room)
    const gap = read < rest.length ? Math.max(rest.lastIndexOf(' ', read - 1), rest.lastIndexOf('。', read - 1)) : -1
    const end = gap > read / 2 ? gap + 1 : read
    pieces.push(rest.slice(0, end))
    rest = rest.slice(end)
  }
  return pieces
}

/**
 * Cuts Markdown into pages at line ends. A page that starts inside a table repeats its header.
 * The measure is bytes, which follow tokens closely in every script.
 */
export function paginate(markdown: string, maxBytes: number): string[] {
  const pages: string[] = []
  let page = ''
  let size = 0
  let header = ''
  let previous = ''
  for (const line of markdown.split('\n')) {
    if (!line.startsWith('|')) header = ''
    const text = `${line}\n`
    const isLong = Buffer.byteLength(text) > maxBytes / 2
    for (const piece of isLong ? piecesOf(text, Math.floor(maxBytes / 2)) : [text]) {
      const bytes = Buffer.byteLength(piece)
      if (size + bytes > maxBytes) {
        pages.push(page)
        page = header
        size = Buffer.byteLength(header)
      }
      page += piece
      size += bytes
    }
    const opening = `${previous}\n${text}`
    if (TABLE_RULE.test(line) && Buffer.byteLength(opening) < maxBytes / 2) header = opening
    previous = line
  }
  return [...pages, page].map((text) => text.replace(/^\n+/, '').trimEnd()).filter(Boolean)
}
