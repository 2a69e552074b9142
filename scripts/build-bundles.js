// Node takes most of a millisecond to load a module, and every worker loads its own. So the code of the larger parts moves
// into a few files, and each of their modules only exports its share.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { build } from 'rolldown';

/**
 * A bundle is written into its first folder. Its `faces` stay files of their own, and import straight from it.
 * `strays` are modules of other folders that it imports and that import it, which would else make a cycle.
 */
const BUNDLES = [
  { folders: ['lib/sync'], faces: ['lib/sync/index.js'] },
  {
    folders: ['lib/players', 'lib/world', 'lib/commands'],
    strays: ['lib/threads/user-modules.js'],
    faces: ['workers/player.js', 'workers/trader.js'],
  },
  { folders: ['lib/scheduler', 'lib/world-files'], faces: ['lib/index.js'] },
  { folders: ['lib/explore'], faces: ['lib/explore/index.js', 'workers/explorer.js'] },
];

const pathFrom = (folder, file) => relative(folder, file).replaceAll(sep, '/');

/** Sends imports of an earlier bundle's modules straight to it, and leaves all else that is outside where it is. */
function linking(dist, inputs, bundleOf) {
  return {
    name: 'linking',
    resolveId(id, importer) {
      if (importer === undefined) return undefined;
      if (!id.startsWith('.')) return { id, external: true };
      const file = resolve(dirname(importer), id);
      return inputs.includes(file)
        ? file
        : { id: `dist:${pathFrom(dist, bundleOf.get(file) ?? file)}`, external: true };
    },
    renderChunk: (code, { fileName }) =>
      code.replace(/"dist:(.+?)"/g, (_, path) => `"./${pathFrom(dirname(fileName), path)}"`.replace('./../', '../')),
  };
}

/** Makes the moved code behave as it did in its own files. */
function faithfulness(bundle) {
  return {
    name: 'faithfulness',
    transform: (code, file) =>
      code.replaceAll('import.meta.url', `new URL('${pathFrom(dirname(bundle), file)}', import.meta.url).href`),
    // Rolldown turns a class into a `var`, which V8 would have to load and check at each use.
    renderChunk: (code) => code.replace(/^var (?=\w+ = class\b)/gm, 'const '),
  };
}

export async function buildBundles(dist) {
  const bundleOf = new Map();
  for (const { folders, strays = [], faces } of BUNDLES) {
    const bundle = resolve(dist, folders[0], 'bundle.js');
    const faceFiles = faces.map((face) => resolve(dist, face));
    const modules = folders
      .flatMap((folder) =>
        readdirSync(join(dist, folder), { recursive: true }).map((name) => resolve(dist, folder, name)),
      )
      .filter((file) => file.endsWith('.js') && !faceFiles.includes(file))
      .concat(strays.map((stray) => resolve(dist, stray)));
    const inputs = [...modules, ...faceFiles];
    await build({
      input: Object.fromEntries(inputs.map((file) => [pathFrom(dist, file).replace(/\.js$/, ''), file])),
      platform: 'neutral',
      preserveEntrySignatures: 'strict',
      plugins: [linking(dist, inputs, bundleOf), faithfulness(bundle)],
      output: {
        dir: dist,
        chunkFileNames: pathFrom(dist, bundle),
        minifyInternalExports: false,
        codeSplitting: { groups: [{ name: 'bundle', test: (file) => modules.includes(file) }] },
      },
    });
    // Where names clashed, only the module's own file knows what they are called in the bundle.
    for (const module of modules) if (!readFileSync(module, 'utf8').includes(' as ')) bundleOf.set(module, bundle);
  }
}
