/** Every route and the stream live under this path. */
export const ROUTE_PREFIX = '/dsh-workspace-browser'

/** The body of every answer that is not a success. */
export interface RouteFailure {
  error: { code: string; message: string; chinese?: string }
}

/** The most that one file chosen in the panel may weigh. */
export const MAX_CHOSEN_FILE_BYTES = 256 * 2 ** 20
export const MAX_CHOSEN_FILES = 100
