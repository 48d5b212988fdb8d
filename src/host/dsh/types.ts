/** The parts of DSH that the plugin uses, written out because its newer packages are not published. */

export interface SessionHeader {
  id: string
  cwd?: string
  parentSession?: string
}

export interface Agent {
  session: { header: SessionHeader }
}
