/** Surrounds the id of a frame element, where its content belongs. It never survives in a page's own text. */
export const FRAME_MARK = '\uFDE0'

export interface MarkdownRequest {
  /** Only this element, or the section that it heads. */
  root?: number
  /** Links to this origin are written without it. With none, every link is written in full. */
  origin?: string
}

export interface FrameMarkdown {
  markdown: string
  /** Menus, headers or footers were left out. */
  mainOnly: boolean
  /** Some elements have not yet been examined for a closed shadow root. */
  unprobed: boolean
}
