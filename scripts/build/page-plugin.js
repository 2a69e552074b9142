import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { build } from 'rolldown';

const QUERY = '?page';
const uPlot = dirname(createRequire(import.meta.url).resolve('uplot/package.json'));
/** A browser reads CRLF as LF, and the page's security policy must have the hash of what it reads. */
const read = (file) => readFileSync(file, 'utf8').replaceAll('\r', '');

/** The folders of the packages that some modules belong to. */
function packagesAmong(moduleIds) {
  const folders = moduleIds.flatMap((id) => /^.*[\\/]node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(id)?.[0] ?? []);
  return [...new Set(folders)].sort();
}

function noticeOf(folder) {
  const { name } = JSON.parse(read(join(folder, 'package.json')));
  return `/*! Includes ${name}.\n\n${read(join(folder, 'LICENSE')).trim()}\n*/\n`;
}

async function bundleScript(entry) {
  const { output } = await build({
    input: entry,
    platform: 'browser',
    write: false,
    // An index file also names Node's side of a part. What the page doesn't use is left out, with its imports.
    external: /^node:/,
    treeshake: { moduleSideEffects: false },
    // uPlot hands navigator.language to Intl, which refuses some, such as en-US@posix. The pages are in English.
    transform: {
      define: { navigator: '{ language: "en-US" }' },
      jsx: { runtime: 'automatic', importSource: 'preact' },
    },
    output: { format: 'iife', minify: true },
  });
  const [{ code, imports, moduleIds }] = output;
  if (imports.length > 0) throw new Error(`${entry} needs ${imports.join(', ')}, which a browser lacks`);
  const script = `${packagesAmong(moduleIds).map(noticeOf).join('')}${code}`;
  if (/<\/script|<!--/i.test(script)) throw new Error(`${entry} has text that would end its script element`);
  return { script, sources: moduleIds };
}

/**
 * Makes `import bundle from './page/main.ts?page'` give that page's script and style as text, so that writing a page
 * reads no file.
 */
export const pagePlugin = {
  name: 'page',
  resolveId: {
    filter: { id: /\?page$/ },
    handler: (specifier, importer) => resolve(dirname(importer), specifier),
  },
  load: {
    filter: { id: /\?page$/ },
    async handler(id) {
      const entry = id.slice(0, -QUERY.length);
      const { script, sources } = await bundleScript(entry);
      const styles = [
        ...(packagesAmong(sources).includes(uPlot) ? [join(uPlot, 'dist', 'uPlot.min.css')] : []),
        resolve('lib/report/page/shell.css'),
        join(dirname(entry), 'style.css'),
      ].filter(existsSync);
      for (const file of [...sources.filter(existsSync), ...styles]) this.addWatchFile(file);
      const bundle = { script, style: styles.map(read).join('\n') };
      return { code: `export default ${JSON.stringify(bundle)};`, moduleType: 'js', map: { mappings: '' } };
    },
  },
};
