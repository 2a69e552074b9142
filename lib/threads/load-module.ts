import { readFileSync, statSync } from 'node:fs';
import nodeModule from 'node:module';
import { resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { InputError, invalidOption, toErrorData } from '../errors.js';
import { packageFile } from '../package-files.js';

/** Where a user's module is: a URL, or a path from the working directory. */
export type ModuleLocation = URL | string;

/** The query that asks `typescript-hooks.ts` to compile a module. */
export const COMPILE_QUERY = '?chestlock-typescript';
export const TYPESCRIPT_FILE = /\.m?ts$/;

/** What Node's own type stripping fails with, before any code has run, on TypeScript that our hooks can load. */
const BEYOND_NODE = [
  'ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX',
  'ERR_UNSUPPORTED_NODE_MODULES_TYPE_STRIPPING',
  'ERR_MODULE_NOT_FOUND',
];

/** What V8 says of an ES module that is compiled as CommonJS, as `.js` files are after `npm init -y`. It has no code. */
const MODULE_SYNTAX = /^Cannot use .* outside a module|^Unexpected token 'export'/;
/** Tells that from an ES module with a brace left open, where an `export` is just as unexpected. */
const COMMONJS_FRAME = /node:internal\/modules\/cjs\//;

/**
 * Turns a module's location into a URL that any thread can import, and refuses a file that isn't there.
 * `role` names the module in errors: "strategy", "rules".
 */
export function moduleUrl(role: string, location: ModuleLocation): string {
  if (!(location instanceof URL) && (typeof location !== 'string' || location === '')) {
    throw invalidOption(role, "a module's URL or path", location);
  }
  const isUrl = location instanceof URL || /^(file|data):/.test(location);
  const href = isUrl ? checkUrl(role, location) : pathToFileURL(resolve(location)).href;
  if (href.startsWith('file:') && !isFile(href)) throw invalidModule(role, href, 'there is no such file');
  return href;
}

/** Refuses a `file:` URL that stands for no path. In `file://robots/bo.js`, for one, `robots` is a host. */
function checkUrl(role: string, location: ModuleLocation): string {
  try {
    const url = new URL(location);
    if (url.protocol === 'file:') fileURLToPath(url);
    return url.href;
  } catch {
    throw invalidOption(role, 'a path or a file: URL of this machine', String(location));
  }
}

/** For an option that is one of some `names` or else a module: gives the name, or the module's URL. */
export function nameOrModule(role: string, value: unknown, names: readonly string[]): string {
  if (typeof value === 'string' && names.includes(value)) return value;
  if (value instanceof URL || (typeof value === 'string' && /[./\\]|^data:/.test(value))) return moduleUrl(role, value);
  throw invalidOption(role, `${names.join(', ')} or the path of a module`, value);
}

/** The file behind a relative import such as `./a.ts`, `./a.js` or `./a`, as TypeScript's compiler or `require` finds it. */
export function importedFile(specifier: string, importer: string): string | undefined {
  const { href } = new URL(specifier, importer);
  const completed = ['.ts', '/index.ts', '.js', '.json', '/index.js'].map((ending) => href + ending);
  return [href, href.replace(/\.(m?)js$/, '.$1ts'), ...completed].find(isFile);
}

/** Imports a user's `.js` or `.ts` module. */
export async function loadModule(role: string, href: string): Promise<Readonly<Record<string, unknown>>> {
  try {
    return TYPESCRIPT_FILE.test(new URL(href).pathname) ? await importTypeScript(href) : await import(href);
  } catch (thrown) {
    throw invalidModule(role, href, whyNotLoaded(thrown), thrown);
  }
}

/** Imports a user's `.js` or `.ts` module and returns its default export. */
export async function loadDefaultExport(role: string, href: string): Promise<unknown> {
  const exports = await loadModule(role, href);
  if (exports.default === undefined) throw invalidModule(role, href, 'it has no default export');
  return exports.default;
}

function whyNotLoaded(thrown: unknown): string {
  const { name, message, stack } = toErrorData(thrown);
  if (name === 'SyntaxError' && MODULE_SYNTAX.test(message) && COMMONJS_FRAME.test(stack ?? '')) {
    return 'Node took it, or a file that it imports, for CommonJS, but it is an ES module: name it .mjs, or set "type": "module" in package.json';
  }
  return `loading it threw ${name}: ${message.split('\n')[0]}`;
}

/** The error for a user's module that can't serve as `role`. */
export function invalidModule(role: string, href: string, reason: string, cause?: unknown): InputError {
  const where = href.startsWith('file:') ? fileURLToPath(href) : href.slice(0, 60);
  return new InputError('ERR_INVALID_MODULE', `bad ${role} module ${where}: ${reason}`, { cause });
}

export function isFile(href: string): boolean {
  try {
    return statSync(new URL(href)).isFile();
  } catch {
    return false;
  }
}

let hooksFile = 'dist/lib/threads/typescript-hooks.js';
let hooksInstalled: Promise<void> | undefined;

/** Whether Node strips types, and takes this file for an ES module. Otherwise it prints a warning, or fails. */
function suitsNode(href: string): boolean {
  const { findPackageJSON } = nodeModule as { findPackageJSON?: (url: string) => string | undefined };
  if (!(process.features as { typescript?: unknown }).typescript) return false;
  const manifest = new URL(href).pathname.endsWith('.mts') ? undefined : findPackageJSON?.(href);
  return !manifest?.endsWith('package.json') || readJson(manifest).type === 'module';
}

/** `TextDecoder` drops a byte order mark, as Node does when it reads a package.json. */
function readJson(path: string): { type?: unknown } {
  return JSON.parse(new TextDecoder().decode(readFileSync(path)));
}

async function importTypeScript(href: string): Promise<{ default?: unknown }> {
  if (suitsNode(href)) {
    try {
      return await import(href);
    } catch (thrown) {
      if (!(thrown instanceof SyntaxError) && !BEYOND_NODE.includes(toErrorData(thrown).code ?? '')) throw thrown;
    }
  }
  await installHooks();
  const url = new URL(href);
  url.search = url.search === '' ? COMPILE_QUERY : `${COMPILE_QUERY}&${url.search.slice(1)}`;
  return import(url.href);
}

/** Names a file of the package to install in place of `typescript-hooks.ts`. Its hooks must do that work too. */
export function chooseHooks(file: string): void {
  hooksFile = file;
}

/** Installs the module hooks in this thread, once. */
export function installHooks(): Promise<void> {
  hooksInstalled ??= installHooksFrom(packageFile(hooksFile));
  return hooksInstalled;
}

/** Installs the module hooks that a file exports, in this thread. */
export async function installHooksFrom(hooks: URL): Promise<void> {
  // `register` costs a thread, so it serves only where Node has no `registerHooks`.
  const { registerHooks } = nodeModule as { registerHooks?: (hooks: unknown) => void };
  if (registerHooks) registerHooks(await import(hooks.href));
  else nodeModule.register(hooks);
}
