/** `navigator.clipboard` is missing on a page served over plain HTTP from another machine; the copy command is not. */
export function copyText(text: string): boolean {
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData('text/plain', text)
    event.preventDefault()
    event.stopImmediatePropagation()
  }
  window.addEventListener('copy', fill, true)
  const copied = document.execCommand('copy')
  window.removeEventListener('copy', fill, true)
  return copied
}
