/** A PDF with a line of text on each page, in a Chinese font that it does not embed, as many invoices are made. */
export function pdfOf(...lines) {
  const font = `<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[<</Type/Font
    /Subtype/CIDFontType0/BaseFont/STSong-Light/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 4>>
    /FontDescriptor<</Type/FontDescriptor/FontName/STSong-Light/Flags 6>>>>]>>`
  const pages = lines.flatMap((line, index) => {
    const drawing = `BT /F 12 Tf 20 100 Td <${Buffer.from(line, 'utf16le').swap16().toString('hex')}> Tj ET`
    return [
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 200]/Contents ${5 + index * 2} 0 R/Resources<</Font<</F 3 0 R>>>>>>`,
      `<</Length ${drawing.length}>>stream\n${drawing}\nendstream`,
    ]
  })
  const kids = lines.map((_, index) => `${4 + index * 2} 0 R`).join(' ')
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    `<</Type/Pages/Kids[${kids}]/Count ${lines.length}>>`,
    font,
    ...pages,
  ]
  const body = objects.map((object, index) => `${index + 1} 0 obj${object} endobj\n`).join('')
  return Buffer.from(`%PDF-1.4\n${body}trailer<</Root 1 0 R>>\n%%EOF`)
}

export function sendPdf(res, pdf, headers) {
  res.writeHead(200, { 'content-type': 'application/pdf', 'cache-control': 'no-store', ...headers }).end(pdf)
}
