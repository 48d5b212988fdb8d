/** Every tool's name starts with this. */
export const TOOL_PREFIX = 'workspace_browser_'
