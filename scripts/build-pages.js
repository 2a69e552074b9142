// Bundles the browser code. Each `DIR/page/main.ts` becomes the module `dist/DIR/page.bundle.js`, which exports the
// page's script and style as text, so that writing a page reads no file and survives a bundler.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { build } from 'rolldown';

const uPlot = dirname(createRequire(import.meta.url).resolve('uplot/package.json'));
const read = (...path) => readFileSync(join(...path), 'utf8');

async function bundleScript(entry) {
  const { output } = await build({
    input: entry,
    platform: 'browser',
    write: false,
    // uPlot hands navigator.language to Intl, which refuses some, such as en-US@posix. The pages are in English.
    transform: { define: { navigator: '{ language: "en-US" }' } },
    output: { format: 'iife', minify: true },
  });
  const script = `/*! Includes uPlot.\n\n${read(uPlot, 'LICENSE').replaceAll('\r', '').trim()}\n*/\n${output[0].code}`;
  if (/<\/script|<!--/i.test(script)) throw new Error(`${entry} has text that would end its script element`);
  return script;
}

function bundleStyle(directory) {
  const files = [join(uPlot, 'dist', 'uPlot.min.css'), 'lib/report/page/shell.css', join(directory, 'style.css')];
  // A browser reads CRLF as LF, and the policy's hash must be of what it reads.
  return files
    .filter(existsSync)
    .map((file) => read(file).replaceAll('\r', ''))
    .join('\n');
}

export async function buildPages(roots) {
  const entries = roots
    .flatMap((root) => readdirSync(root, { recursive: true }).map((file) => join(root, file)))
    .filter((file) => basename(file) === 'main.ts' && basename(dirname(file)) === 'page');
  for (const entry of entries) {
    const page = dirname(entry);
    const bundle = { script: await bundleScript(entry), style: bundleStyle(page) };
    mkdirSync(join('dist', dirname(page)), { recursive: true });
    writeFileSync(join('dist', `${page}.bundle.js`), `export default ${JSON.stringify(bundle)};\n`);
  }
}
