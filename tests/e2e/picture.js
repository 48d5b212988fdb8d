/** The share of the panel's main picture that has about this colour. */
export function shareOfColour(ui, colour) {
  return ui.evaluate((wanted) => {
    const picture = document.querySelector('.wb-picture canvas')
    if (!picture?.checkVisibility() || picture.width === 0) return 0
    const { width, height } = picture
    const context = new OffscreenCanvas(width, height).getContext('2d')
    context.drawImage(picture, 0, 0)
    const { data } = context.getImageData(0, 0, width, height)
    let matches = 0
    for (let at = 0; at < data.length; at += 4) {
      if (wanted.every((channel, index) => Math.abs(data[at + index] - channel) < 8)) matches++
    }
    return matches / (width * height)
  }, colour)
}

/** Colours of the demo: its Sign in button, and the notice that an order was created. */
export const SIGN_IN_BLUE = [0x2f, 0x5b, 0xea]
export const NOTICE_GREEN = [0xe0, 0xf5, 0xe9]
