// Rewrites ES modules before Node 22.18. There, `registerHooks` is missing or breaks `require` of an ES module. The hooks
// of `register` take a thread, which more than doubles the time to start a worker, and miss what such a module imports.
// But those releases, which no longer change, read each module with `fs.promises.readFile` and decode it with a
// `TextDecoder`.

import fs from 'node:fs';
import Module from 'node:module';
import { installHooks } from '../../threads/index.js';
import { apply, type Native, type Unchecked } from './built-ins/replace.js';
import { displayName, needsRewriting } from './module-hooks.js';
import { unobserved } from './observer.js';
import { rewrite } from './rewriter/rewrite.js';

/** Options with which the user may have installed hooks. The text that a hook gives is not decoded. */
const PRELOAD = /(^|\s)(--import|--(experimental-)?loader|--require|-r)\b/;
/** An import that only a hook can redirect: see `ALREADY_LOADED` in `module-hooks.ts`. */
const NEEDS_HOOKS = /['"]comlink['"/]/;

export function isOlderNode(): boolean {
  return !('registerHooks' in Module) || /^22\.1[5-7]\./.test(process.versions.node);
}

export async function rewriteWhileDecoding(): Promise<void> {
  const urls = new WeakMap<object, string>();
  const { readFile } = fs.promises as Unchecked;
  (fs.promises as Unchecked).readFile = async (...given: unknown[]) => {
    const contents = await readFile(...given);
    if (!(given[0] instanceof URL) || !Buffer.isBuffer(contents)) return contents;
    urls.set(contents, given[0].href);
    if (needsRewriting(given[0].href) && NEEDS_HOOKS.test(contents.toString())) await installHooks();
    return contents;
  };

  let loadersDecoder: unknown;
  const { decode } = TextDecoder.prototype;
  TextDecoder.prototype.decode = function (this: unknown, ...given: unknown[]): string {
    const text: string = apply(decode, this, given);
    if (this !== (loadersDecoder ?? this) || !isTranslatingModule()) return text;
    const isProbe = loadersDecoder === undefined;
    loadersDecoder = this;
    const href = urls.get(given[0] as object);
    if (isProbe || (href !== undefined && !needsRewriting(href))) return text;
    return unobserved(() => rewrite(text, 'module', href ? displayName(href) : 'an imported module'));
  } as Native;

  await import(`data:text/javascript,// ${import.meta.url}`);
  const mayHaveHooks = PRELOAD.test([...process.execArgv, process.env.NODE_OPTIONS].join(' '));
  const stripsTypes = (process.features as { typescript?: unknown }).typescript;
  if (loadersDecoder === undefined || mayHaveHooks || stripsTypes) await installHooks();
}

/** The loader decodes JSON and CommonJS too, which must stay as they are. */
function isTranslatingModule(): boolean {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Error.stackTraceLimit = 16;
  Error.prepareStackTrace = (_, frames) => frames.some((frame) => frame.getFunctionName() === 'moduleStrategy');
  const { stack: found } = new Error();
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return (found as unknown) === true;
}
