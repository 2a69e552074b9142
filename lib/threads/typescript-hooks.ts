// Module hooks that compile a user's TypeScript where Node can't. They touch only modules that carry
// `COMPILE_QUERY`, and what those import. Neither awaits, so both of Node's ways to install hooks accept them.
import { readFileSync } from 'node:fs';
import { createRequire, type LoadHook, type ResolveHook } from 'node:module';
import { fileURLToPath } from 'node:url';
import { COMPILE_QUERY, importedFile, TYPESCRIPT_FILE } from './load-module.js';

/** Has the TypeScript that a compiled module imports compiled too. */
export const resolve: ResolveHook = (specifier, context, next) => {
  if (context.parentURL?.includes(COMPILE_QUERY) && /^\.\.?\//.test(specifier)) {
    const file = importedFile(specifier, context.parentURL);
    if (file !== undefined && TYPESCRIPT_FILE.test(file)) return { url: file + COMPILE_QUERY, shortCircuit: true };
  }
  return next(specifier, context);
};

/** Compiles the modules that ask for it. */
export const load: LoadHook = (url, context, next) => {
  if (!url.includes(COMPILE_QUERY)) return next(url, context);
  const filePath = fileURLToPath(url);
  return { format: 'module', source: removeTypes(readFileSync(filePath, 'utf8'), filePath), shortCircuit: true };
};

/** Lines keep their numbers, so stack traces stay right. */
export function removeTypes(source: string, filePath: string, options?: { keepUnusedImports: boolean }): string {
  const { transform } = createRequire(import.meta.url)('sucrase') as typeof import('sucrase');
  return transform(source, { transforms: ['typescript'], disableESTransforms: true, filePath, ...options }).code;
}
