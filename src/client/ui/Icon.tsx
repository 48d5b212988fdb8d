import type { ReactElement } from 'react'

const CIRCLE = 'M8 1.75a6.25 6.25 0 1 0 0 12.5 6.25 6.25 0 0 0 0-12.5'

const PATHS = {
  globe: `${CIRCLE}M1.9 8h12.2M8 1.75c-3.4 3.2-3.4 9.3 0 12.5M8 1.75c3.4 3.2 3.4 9.3 0 12.5`,
  back: 'M13 8H3m4.5-4.5L3 8l4.5 4.5',
  forward: 'M3 8h10M8.5 3.5 13 8l-4.5 4.5',
  reload: 'M13.2 9.2A5.3 5.3 0 1 1 12.6 5.3M13 2v3.5H9.5',
  close: 'm3.75 3.75 8.5 8.5m0-8.5-8.5 8.5',
  plus: 'M8 3v10M3 8h10',
  point:
    'M5.5 13H4a1.5 1.5 0 0 1-1.5-1.5V4A1.5 1.5 0 0 1 4 2.5h7.5A1.5 1.5 0 0 1 13 4v1.5M7.5 7.5l2.3 6.5 1.2-3 3-1.2z',
  enlarge: 'M9.5 2.5h4v4m0-4L9.25 6.75M6.5 13.5h-4v-4m0 4 4.25-4.25',
  shrink: 'M13 6.75H9.25V3m0 3.75L13.5 2.5M3 9.25h3.75V13m0-3.75L2.5 13.5',
  more: 'M3 8h.6M7.7 8h.6m4.1 0h.6',
  chevron: 'm4.5 6.25 3.5 3.5 3.5-3.5',
  check: 'm3.25 8.5 3.25 3.25 6.25-7',
  play: 'M4.75 3v10l8-5z',
  stop: 'M5 3.75h6A1.25 1.25 0 0 1 12.25 5v6A1.25 1.25 0 0 1 11 12.25H5A1.25 1.25 0 0 1 3.75 11V5A1.25 1.25 0 0 1 5 3.75',
  record: `${CIRCLE}M8 6.25a1.75 1.75 0 1 0 0 3.5 1.75 1.75 0 0 0 0-3.5`,
  panel: 'M4 2.75h8a2 2 0 0 1 2 2v6.5a2 2 0 0 1-2 2H4a2 2 0 0 1-2-2v-6.5a2 2 0 0 1 2-2m5.75 0v10.5',
  copy: 'M7 5.5h5A1.5 1.5 0 0 1 13.5 7v5a1.5 1.5 0 0 1-1.5 1.5H7A1.5 1.5 0 0 1 5.5 12V7A1.5 1.5 0 0 1 7 5.5M2.5 10V4.5a2 2 0 0 1 2-2H10',
  chat: 'M4 2.75h8a2 2 0 0 1 2 2v4.5a2 2 0 0 1-2 2H8l-3 2.5v-2.5H4a2 2 0 0 1-2-2v-4.5a2 2 0 0 1 2-2',
  front:
    'M9.5 2.5h4v4m0-4L8 8M6.5 3H4.25A1.75 1.75 0 0 0 2.5 4.75v7c0 1 .75 1.75 1.75 1.75h7c1 0 1.75-.75 1.75-1.75V9.5',
  shield: 'M8 1.9 3 3.75V8c0 3 2 5 5 6.1C11 13 13 11 13 8V3.75z',
  warning: `${CIRCLE}M8 4.75V8.5M8 11v.1`,
  info: `${CIRCLE}M8 7.5v3.75M8 5v.1`,
  hand: 'M5.5 8.5V3.75a1 1 0 0 1 2 0V7.5 2.75a1 1 0 0 1 2 0V7.5 3.75a1 1 0 0 1 2 0V8 5.75a1 1 0 0 1 2 0V9.5c0 3-1.7 4.75-4.25 4.75C6.5 14.25 5.6 13.3 2.7 9.2c-.7-1 .6-1.9 1.4-1L5.5 9.75z',
  file: 'M9 2H5a1.5 1.5 0 0 0-1.5 1.5v9A1.5 1.5 0 0 0 5 14h6a1.5 1.5 0 0 0 1.5-1.5v-7zm0 0v3.5h3.5',
  folder:
    'M2 4.5A1.5 1.5 0 0 1 3.5 3h2.75l1.5 1.75h4.75A1.5 1.5 0 0 1 14 6.25v5.25a1.5 1.5 0 0 1-1.5 1.5h-9A1.5 1.5 0 0 1 2 11.5z',
  trash: 'M2.75 4.5h10.5M6 4.5v-2h4v2m2 0-.5 8a1.1 1.1 0 0 1-1.1 1H5.6a1.1 1.1 0 0 1-1.1-1l-.5-8',
}

export type IconName = keyof typeof PATHS

export function Icon({ name, size = 16 }: { name: IconName; size?: number }): ReactElement {
  return (
    <svg className="wb-icon" data-icon={name} width={size} height={size} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  )
}

export function Spinner(): ReactElement {
  return <span className="wb-spinner" aria-hidden="true" />
}
