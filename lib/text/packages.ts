// The packages that only some texts need. Each takes longer to load than a worker does to start, so none is imported.
import { createRequire } from 'node:module';

interface Packages {
  '@exodus/bytes/single-byte.js': typeof import('@exodus/bytes/single-byte.js');
  'csv-parse/sync': typeof import('csv-parse/sync');
  'string-width': typeof import('string-width');
  valibot: typeof import('valibot');
}

const loaded: Partial<Packages> = {};

/** Loads a package on first use, synchronously. */
export function load<Name extends keyof Packages>(name: Name): Packages[Name] {
  loaded[name] ??= createRequire(import.meta.url)(name);
  return loaded[name] as Packages[Name];
}
