import { type ReactElement, useEffect, useRef, useState } from 'react'

const KEY_STEP_PX = 16

interface DividerProps {
  label: string
  /** Of the line itself: a horizontal one is dragged up and down. */
  orientation?: 'horizontal' | 'vertical'
  value: number
  min: number
  max: number
  /** How much the value grows for each pixel down or to the right. */
  perPixel(): number
  onChange(value: number): void
  /** The drag or the key press has ended. */
  onCommit(value: number): void
}

/** A line that is dragged, or moved with the arrow keys, to resize what lies beside it. */
export function Divider(props: DividerProps): ReactElement {
  const { label, orientation = 'horizontal', value, min, max, perPixel, onChange, onCommit } = props
  const start = useRef<{ at: number; value: number }>()
  const axis = orientation === 'horizontal' ? 'clientY' : 'clientX'
  const keys = orientation === 'horizontal' ? ['ArrowUp', 'ArrowDown'] : ['ArrowLeft', 'ArrowRight']
  const moved = (from: number, pixels: number): number => Math.min(max, Math.max(min, from + pixels * perPixel()))
  return (
    <hr
      className="wb-divider"
      tabIndex={0}
      aria-label={label}
      aria-orientation={orientation}
      aria-valuenow={value}
      aria-valuemin={min}
      aria-valuemax={max}
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId)
        start.current = { at: event[axis], value }
      }}
      onPointerMove={(event) => start.current && onChange(moved(start.current.value, event[axis] - start.current.at))}
      onLostPointerCapture={() => {
        if (start.current?.value !== value) onCommit(value)
        start.current = undefined
      }}
      onKeyDown={(event) => {
        if (!keys.includes(event.key)) return
        event.preventDefault()
        onChange(moved(value, event.key === keys[0] ? -KEY_STEP_PX : KEY_STEP_PX))
      }}
      onKeyUp={(event) => keys.includes(event.key) && onCommit(value)}
    />
  )
}

/** A saved size that a drag can run ahead of. */
export function useDraggedValue(saved: number): [number, (value: number) => void] {
  const [value, setValue] = useState(saved)
  useEffect(() => setValue(saved), [saved])
  return [value, setValue]
}
