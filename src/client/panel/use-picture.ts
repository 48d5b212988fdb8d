import { type RefObject, useEffect, useRef, useState } from 'react'
import type { Frame } from '../../protocol/frames.ts'
import type { Connection } from '../connection.ts'

/** Dragging a divider must not restart the cast at every pixel. */
const RESIZE_PAUSE_MS = 120

export const IS_MAC = /Mac|iPad|iPhone/.test(navigator.userAgent)

interface Size {
  width: number
  height: number
}

/** The frame on the canvas: its tab, its viewport in the page's CSS pixels, and its own pixels. */
export interface Drawn extends Size {
  tab: string
  pixels: Size
}

export async function draw(canvas: HTMLCanvasElement, frame: Frame): Promise<void> {
  const bitmap = await createImageBitmap(new Blob([frame.jpeg], { type: 'image/jpeg' }))
  if (canvas.width !== bitmap.width) canvas.width = bitmap.width
  if (canvas.height !== bitmap.height) canvas.height = bitmap.height
  canvas.getContext('2d')?.drawImage(bitmap, 0, 0)
  bitmap.close()
}

/** An element's size, and the screen's pixel density, which changes with zoom and from one monitor to another. */
function usePane(element: RefObject<HTMLElement>): Size & { density: number } {
  const [size, setSize] = useState({ width: 0, height: 0 })
  const [density, setDensity] = useState(devicePixelRatio)
  useEffect(() => {
    const pane = element.current as HTMLElement
    const observer = new ResizeObserver(() => setSize({ width: pane.clientWidth, height: pane.clientHeight }))
    observer.observe(pane)
    return () => observer.disconnect()
  }, [element])
  useEffect(() => {
    const query = matchMedia(`(resolution: ${density}dppx)`)
    const update = (): void => setDensity(devicePixelRatio)
    query.addEventListener('change', update)
    return () => query.removeEventListener('change', update)
  }, [density])
  return { ...size, density }
}

/** Fits the picture to the pane. One that nearly fits already is shown pixel for pixel, as resampling would blur it. */
function fitted(drawn: Drawn, pane: Size & { density: number }): Size {
  const exact = { width: drawn.pixels.width / pane.density, height: drawn.pixels.height / pane.density }
  const scale = Math.min(pane.width / exact.width, pane.height / exact.height)
  return Math.abs(scale - 1) < 0.01 ? exact : { width: exact.width * scale, height: exact.height * scale }
}

/** Asks for frames at the pane's own pixels while it is watched, and draws them. */
export function usePicture(
  connection: Connection,
  paneElement: RefObject<HTMLElement>,
  canvas: RefObject<HTMLCanvasElement>,
  watching: boolean,
): { drawn?: Drawn; size?: Size } {
  const pane = usePane(paneElement)
  const [drawn, setDrawn] = useState<Drawn>()
  const wasInSight = useRef(false)
  const width = Math.round(pane.width * pane.density)
  const height = Math.round(pane.height * pane.density)
  const inSight = watching && width > 0 && height > 0

  useEffect(() => {
    const pause = wasInSight.current ? RESIZE_PAUSE_MS : 0
    wasInSight.current = inSight
    if (!inSight) return
    const timer = setTimeout(() => connection.send({ type: 'watch', width, height, mac: IS_MAC }), pause)
    return () => clearTimeout(timer)
  }, [connection, inSight, width, height])

  useEffect(() => (inSight ? () => connection.send({ type: 'unwatch' }) : undefined), [connection, inSight])

  useEffect(
    () =>
      connection.onFrame(async (frame) => {
        const target = canvas.current
        if (frame.kind !== 'focus' || !target) return
        await draw(target, frame)
        const pixels = { width: target.width, height: target.height }
        const next = { tab: frame.tab, width: frame.width, height: frame.height, pixels }
        setDrawn((before) => (JSON.stringify(before) === JSON.stringify(next) ? before : next))
      }),
    [connection, canvas],
  )

  return { drawn, size: drawn && fitted(drawn, pane) }
}
