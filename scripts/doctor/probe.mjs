// A DSH plugin of its own. When asked on standard input, it prints what this DSH offers and shuts it down.

/** What the plugin loses without each service. */
const SERVICES = {
  commands: 'the /browser command',
  webServer: 'the capsule and the panel',
  connection: 'the capsule and the panel',
  userQuestions: 'asking the person, so risky actions are refused',
  settings: 'the settings card',
  sandboxPolicy: 'noticing the read-only preset',
  workspaceRegistry: 'telling sessions with no workspace apart',
  attachments: 'screenshots for models that take images',
}

function findings(ctx) {
  const names = Object.keys(SERVICES)
  const connection = ctx.get('connection')
  const hasSidebar = [...ctx.get('loader').entries()].some(({ options }) => options.name?.endsWith('ui-sidebar-right'))
  const next = 'Use a DSH version that package.json lists under engines.dsh.'
  return [
    { seen: `Services: ${names.filter((name) => ctx.get(name)).join(', ')}` },
    ...names
      .filter((name) => !ctx.get(name))
      .map((name) => ({ seen: `No ${name} service. Lost: ${SERVICES[name]}.`, next })),
    { seen: `Panel: ${hasSidebar ? 'a tab of the right sidebar' : "the plugin's own, beside the conversation"}` },
    {
      seen: `Routes: ${connection?.admit || connection?.requestRejection ? "behind DSH's login" : 'loopback only, with Host and Origin checks'}`,
    },
    {
      seen: `Settings: ${ctx.get('settings')?.register ? 'in settings.yaml' : "in the profile's patch, which the checks above do not read"}`,
    },
  ]
}

export function apply(ctx) {
  process.stdin.once('data', () => {
    console.log(`findings: ${JSON.stringify(findings(ctx))}`)
    process.emit('SIGTERM')
  })
}
