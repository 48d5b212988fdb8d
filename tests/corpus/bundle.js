import { readdirSync, readFileSync } from 'node:fs'
import { dirname, join, parse } from 'node:path'
import { buildSync } from 'esbuild'
import { cachedFolder } from './install.js'

const sources = new URL('apps/', import.meta.url)

/** Bundles each file of apps/ against the corpus's packages. Gives each app's folder, with app.js and maybe app.css. */
export function bundleApps(modules) {
  return Object.fromEntries(readdirSync(sources).map((file) => [parse(file).name, bundleApp(file, modules)]))
}

function bundleApp(file, modules) {
  const contents = readFileSync(new URL(file, sources), 'utf8')
  return cachedFolder(`app-${parse(file).name}`, modules + contents, (folder) =>
    buildSync({
      stdin: { contents, loader: 'jsx', resolveDir: dirname(modules) },
      outfile: join(folder, 'app.js'),
      bundle: true,
      minify: true,
      jsx: 'automatic',
      alias: { vue: 'vue/dist/vue.esm-bundler.js' },
      absWorkingDir: dirname(modules),
      loader: Object.fromEntries(['.eot', '.svg', '.ttf', '.woff', '.woff2'].map((type) => [type, 'dataurl'])),
      logLevel: 'error',
    }),
  )
}
