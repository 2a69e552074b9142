// Module hooks that rewrite each ES module as it loads. They include the hooks that compile TypeScript, which must run
// first. CommonJS is left to `install.ts` where it can be, since Node finds named exports by patterns in the source.
import { existsSync, readFileSync } from 'node:fs';
import type { LoadFnOutput, LoadHook, ResolveFnOutput, ResolveHook } from 'node:module';
import { fileURLToPath } from 'node:url';
import { isLibraryCode } from '../../package-files.js';
import { loadTypeScript, removeTypes, resolveTypeScript } from '../../threads/index.js';
import { rewrite } from './rewriter/rewrite.js';

export const HOOKS_FILE = 'dist/lib/explore/instrument/module-hooks.js';

/** The parsers, and what they load. */
const PARSER = /\/node_modules\/(acorn|sucrase|@jridgewell|lines-and-columns|ts-interface-checker)\//;
/** What the worker has imported for itself, unrewritten. A scenario gets a copy of its own. */
const ALREADY_LOADED = /\/node_modules\/comlink\/[^?]*$/;

export function needsRewriting(href: string): boolean {
  return !isLibraryCode(href) && !PARSER.test(href);
}

export function displayName(href: string): string {
  return href.startsWith('file:') ? fileURLToPath(href) : href.slice(0, 30);
}

/** The next hook gives a promise under `register`, and a value under `registerHooks`. */
function andThen<T>(result: T | Promise<T>, finish: (value: T) => T): T | Promise<T> {
  return result instanceof Promise ? result.then(finish) : finish(result);
}

export const resolve: ResolveHook = (specifier, context, next) =>
  andThen<ResolveFnOutput>(resolveTypeScript(specifier, context, next), (found) =>
    ALREADY_LOADED.test(found.url) ? { ...found, url: `${found.url}?rewritten` } : found,
  );

/** Once Node runs a CommonJS module from what a hook gave, it does so for all that the module requires too. */
let hasSkippedCommonJsLoader = false;

/** Whether Node will run this source itself, and not through the CommonJS loader that `install.ts` has changed. */
function isFinalSource(url: string, loaded: LoadFnOutput, conditions: Iterable<string>): boolean {
  const format = String(loaded.format);
  if (format.startsWith('module')) return true;
  if (!format.startsWith('commonjs') || loaded.source === undefined || loaded.source === null) return false;
  hasSkippedCommonJsLoader ||= ![...conditions].includes('require') && !goesToCommonJsLoader(url, loaded);
  return hasSkippedCommonJsLoader;
}

/** Recent releases of Node 22 and 24 say so. From 26 on it holds for whatever no hook has made. */
function goesToCommonJsLoader(url: string, loaded: LoadFnOutput & { shouldBeReloadedByCJSLoader?: boolean }): boolean {
  if (Number.parseInt(process.versions.node, 10) < 26) return loaded.shouldBeReloadedByCJSLoader === true;
  const file = new URL(url);
  return existsSync(file) && readFileSync(file).equals(Buffer.from(loaded.source as string));
}

export const load: LoadHook = (url, context, next) =>
  andThen<LoadFnOutput>(loadTypeScript(url, context, next), (loaded) => {
    if (!isFinalSource(url, loaded, context.conditions ?? [])) return loaded;
    const text = typeof loaded.source === 'string' ? loaded.source : new TextDecoder().decode(loaded.source);
    // As text, which `older-node.ts` leaves alone.
    if (!needsRewriting(url)) return { ...loaded, source: text };
    const file = displayName(url);
    const [format, isTyped] = String(loaded.format).split('-') as ['module' | 'commonjs', string?];
    const code = isTyped ? removeTypes(text, file, { keepUnusedImports: true }) : text;
    return { ...loaded, format, source: rewrite(code, format === 'module' ? 'module' : 'unknown', file) };
  });
