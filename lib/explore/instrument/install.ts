// Makes every plain access to shared memory in this thread visible to `observation.observer`.

import Module from 'node:module';
import { pathToFileURL } from 'node:url';
import { chooseHooks, installHooks, removeTypes } from '../../threads/index.js';
import { replaceByteMethods } from './built-ins/byte-methods.js';
import { replaceEvaluators } from './built-ins/evaluators.js';
import { replaceGenericMethods } from './built-ins/generic-methods.js';
import { replaceInNodeModules } from './built-ins/node-modules.js';
import { refuseUnseenMemory } from './built-ins/refusals.js';
import { replaceTypedArrayMethods } from './built-ins/typed-array-methods.js';
import { installHelpers } from './helpers.js';
import { HOOKS_FILE, needsRewriting } from './module-hooks.js';
import { unobserved } from './observer.js';
import { isOlderNode, rewriteWhileDecoding } from './older-node.js';
import { rewrite } from './rewriter/rewrite.js';

let installed: Promise<void> | undefined;

/** Call it before importing the code to observe. It can't be undone, so it is for the explorer's own workers. */
export function installInstrumentation(): Promise<void> {
  installed ??= install();
  return installed;
}

async function install(): Promise<void> {
  chooseHooks(HOOKS_FILE);
  await (isOlderNode() ? rewriteWhileDecoding() : installHooks());
  installHelpers();
  replaceTypedArrayMethods();
  replaceByteMethods();
  replaceGenericMethods();
  replaceInNodeModules();
  replaceEvaluators();
  refuseUnseenMemory();
  rewriteCommonJs();
}

type Compile = (this: unknown, source: string, file: string, format?: string) => unknown;

function rewriteCommonJs(): void {
  const { _cache: cache, prototype } = Module as unknown as { _cache: object; prototype: { _compile: Compile } };
  // What has been loaded so far is not rewritten, so a scenario must load it anew.
  for (const file of Object.keys(cache)) Reflect.deleteProperty(cache, file);
  const compile = prototype._compile;
  prototype._compile = function (source, file, format) {
    if (!needsRewriting(pathToFileURL(file).href)) return compile.call(this, source, file, format);
    const rewritten = unobserved(() => {
      const code = format?.endsWith('typescript') ? removeTypes(source, file, { keepUnusedImports: true }) : source;
      return rewrite(code, 'unknown', file);
    });
    return compile.call(this, rewritten, file, format?.replace(/-?typescript$/, '') || undefined);
  };
}
