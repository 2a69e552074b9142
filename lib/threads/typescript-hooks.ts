// Module hooks that compile a user's TypeScript where Node can't. They touch only modules that carry
// `COMPILE_QUERY`, and what those import. Neither awaits, so both of Node's ways to install hooks accept them.
import { readFileSync } from 'node:fs';
import type { LoadHook, ResolveHook } from 'node:module';
import { fileURLToPath } from 'node:url';
import { transform } from 'sucrase';
import { COMPILE_QUERY, importedFile, TYPESCRIPT_FILE } from './load-module.js';

/** Has the TypeScript that a compiled module imports compiled too. */
export const resolve: ResolveHook = (specifier, context, next) => {
  if (context.parentURL?.includes(COMPILE_QUERY) && /^\.\.?\//.test(specifier)) {
    const file = importedFile(specifier, context.parentURL);
    if (file !== undefined && TYPESCRIPT_FILE.test(file)) return { url: file + COMPILE_QUERY, shortCircuit: true };
  }
  return next(specifier, context);
};

/** Removes the types. Lines keep their numbers, so stack traces stay right. */
export const load: LoadHook = (url, context, next) => {
  if (!url.includes(COMPILE_QUERY)) return next(url, context);
  const filePath = fileURLToPath(url);
  const { code } = transform(readFileSync(filePath, 'utf8'), {
    transforms: ['typescript'],
    disableESTransforms: true,
    filePath,
  });
  return { format: 'module', source: code, shortCircuit: true };
};
