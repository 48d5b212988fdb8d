export { downloadsAskedWithin, wasPressedWithin } from './downloads.ts'
export { markdown } from './markdown.ts'
export { ownPdf } from './pdf.ts'
export { coverSecrets, pictureArea, uncoverSecrets } from './picture.ts'
