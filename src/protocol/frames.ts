/** A binary stream message: two bytes giving the header's length, the header as JSON, then a JPEG. */

export interface FrameHeader {
  kind: 'focus' | 'thumb'
  tab: string
  /** The viewport that the picture shows, in CSS pixels: the unit of input and of marks. */
  width: number
  height: number
}

export interface Frame extends FrameHeader {
  jpeg: Uint8Array<ArrayBuffer>
}

const LENGTH_BYTES = 2

export function encodeFrame({ jpeg, ...header }: Frame): Uint8Array<ArrayBuffer> {
  const json = new TextEncoder().encode(JSON.stringify(header))
  const bytes = new Uint8Array(LENGTH_BYTES + json.length + jpeg.length)
  new DataView(bytes.buffer).setUint16(0, json.length)
  bytes.set(json, LENGTH_BYTES)
  bytes.set(jpeg, LENGTH_BYTES + json.length)
  return bytes
}

export function decodeFrame(buffer: ArrayBuffer): Frame {
  const length = new DataView(buffer).getUint16(0)
  const header: FrameHeader = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, LENGTH_BYTES, length)))
  return { ...header, jpeg: new Uint8Array(buffer, LENGTH_BYTES + length) }
}
