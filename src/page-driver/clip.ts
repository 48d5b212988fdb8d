/** The start of a long text. Masking relies on the ellipsis to know a secret that was cut in two. */
export function clip(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most).toWellFormed()}…` : text
}
