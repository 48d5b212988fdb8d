import { type HTMLAttributes, type ReactElement, useEffect, useLayoutEffect, useRef } from 'react'
import { createPortal } from 'react-dom'

const GAP = 4
const MARGIN = 8

/** An element, or a place in the window such as that of a right click. */
export type Anchor = Element | { x: number; y: number; width?: number; height?: number }

interface PopoverProps extends HTMLAttributes<HTMLDivElement> {
  anchor: Anchor
  label: string
  onClose(): void
}

/** Below the anchor if it fits, else above, and always inside the window. */
function place(popover: HTMLElement, anchor: Anchor): void {
  const { x, y, height = 0 } = anchor instanceof Element ? anchor.getBoundingClientRect() : anchor
  const below = y + height + GAP
  const top = below + popover.offsetHeight + MARGIN <= innerHeight ? below : y - GAP - popover.offsetHeight
  popover.style.top = `${Math.max(MARGIN, top)}px`
  popover.style.left = `${Math.max(MARGIN, Math.min(x, innerWidth - popover.offsetWidth - MARGIN))}px`
}

/** A floating card that takes the focus and gives it back. Escape or a press outside closes it. */
export function Popover({ anchor, label, onClose, onKeyDown, ...native }: PopoverProps): ReactElement {
  const ref = useRef<HTMLDivElement>(null)

  useLayoutEffect(() => {
    const popover = ref.current as HTMLElement
    const observer = new ResizeObserver(() => place(popover, anchor))
    observer.observe(popover)
    observer.observe(document.body)
    place(popover, anchor)
    return () => observer.disconnect()
  }, [anchor])

  useLayoutEffect(() => {
    const popover = ref.current as HTMLElement
    const before = document.activeElement as HTMLElement | null
    const first = popover.querySelector<HTMLElement>('[data-first]')
    ;(first ?? popover.querySelector<HTMLElement>('input, textarea, button:enabled') ?? popover).focus()
    return () => {
      if (popover.contains(document.activeElement)) before?.focus({ preventScroll: true })
    }
  }, [])

  useEffect(() => {
    const closeIfOutside = (event: PointerEvent): void => {
      const path = event.composedPath()
      if (!path.includes(ref.current as Element) && !path.includes(anchor as Element)) onClose()
    }
    // On the document, because the focus is lost when the control that had it goes away.
    const closeOnEscape = (event: KeyboardEvent): void => {
      if (event.key !== 'Escape' || event.isComposing) return
      event.stopPropagation()
      onClose()
    }
    const listening = new AbortController()
    const options = { capture: true, signal: listening.signal }
    document.addEventListener('pointerdown', closeIfOutside, options)
    document.addEventListener('keydown', closeOnEscape, options)
    return () => listening.abort()
  }, [anchor, onClose])

  return createPortal(
    <div
      ref={ref}
      className="wb-root wb-popover"
      role="dialog"
      aria-label={label}
      tabIndex={-1}
      // React passes a portal's events up to its owner, and DSH's composer takes the focus on a press.
      onMouseDown={(event) => event.stopPropagation()}
      onClick={(event) => event.stopPropagation()}
      onKeyDown={(event) => {
        event.stopPropagation()
        onKeyDown?.(event)
      }}
      {...native}
    />,
    document.body,
  )
}
