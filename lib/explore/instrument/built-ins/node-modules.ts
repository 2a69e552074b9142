// Replaces the functions of Node's own modules that read or write the memory they are given. Loading them all would
// slow every worker's start, so each is replaced when a scenario first asks for it.

import Module, { createRequire, syncBuiltinESMExports } from 'node:module';
import { packageFile } from '../../../package-files.js';
import { HOOKS_FILE, load } from '../module-hooks.js';
import { unobserved } from '../observer.js';
import { describeMethods, readsArguments } from './byte-methods.js';
import { replaceVm } from './evaluators.js';
import { readsDeeply } from './generic-methods.js';
import { apply, namesIn, replaceMethods, type Unchecked } from './replace.js';
import { writes } from './spans.js';

const DEEP_ASSERTION = /^(deep|notDeep|partialDeep)\w*Equal$/;

const pending = new Map<string, (exports: Unchecked) => void>(
  Object.entries({
    assert(assert: Unchecked) {
      for (const owner of [assert, assert.strict]) replaceMethods(owner, namesIn(owner, DEEP_ASSERTION), readsDeeply);
    },
    util: (util: Unchecked) => replaceMethods(util, ['isDeepStrictEqual'], readsDeeply),
    v8: (v8: Unchecked) => replaceMethods(v8, ['serialize'], readsDeeply),
    buffer: (buffer: Unchecked) => describeMethods(buffer, ['isUtf8', 'isAscii', 'transcode'], readsArguments),
    zlib: (zlib: Unchecked) => describeMethods(zlib, namesIn(zlib, /Sync$|^crc32$/), readsArguments),
    crypto(crypto: Unchecked) {
      for (const name of ['Hash', 'Hmac', 'Sign', 'Verify', 'Cipheriv', 'Decipheriv']) {
        describeMethods(crypto[name].prototype, ['update'], readsArguments);
      }
      const readers = /^(hash|timingSafeEqual|sign|verify|create(Hmac|\w+iv|SecretKey)|(pbkdf2|scrypt|hkdf)Sync)$/;
      describeMethods(crypto, namesIn(crypto, readers), readsArguments);
      describeMethods(crypto, ['randomFillSync'], (_, [target, start = 0, count = Number.POSITIVE_INFINITY]) => {
        const size = target.BYTES_PER_ELEMENT ?? 1;
        return [writes(target, start * size, (start + count) * size)];
      });
    },
    vm: replaceVm,
    // The hooks that were installed last have the last word, so ours are installed again after a scenario's own.
    module(module: Unchecked) {
      const ours = { register: packageFile(HOOKS_FILE), registerHooks: { load } };
      const name = module.registerHooks ? 'registerHooks' : 'register';
      const native = module[name];
      module[name] = (...given: unknown[]): unknown => {
        const result = native(...given);
        native(ours[name]);
        return result;
      };
    },
  }),
);

const require = createRequire(import.meta.url);

/** Call it with any specifier, before the code that imports it can use the module. */
export function prepareNodeModule(specifier: unknown): void {
  const name = typeof specifier === 'string' ? specifier.replace(/^node:|\/strict$/g, '') : '';
  const replace = pending.get(name);
  if (!replace) return;
  pending.delete(name);
  unobserved(() => {
    replace(require(`node:${name}`));
    syncBuiltinESMExports();
  });
}

/** Covers the ways to a module other than `import`, which the rewriter covers. */
export function replaceInNodeModules(): void {
  for (const [owner, name] of [
    [Module.prototype, 'require'],
    [process, 'getBuiltinModule'],
  ] as [Unchecked, string][]) {
    const native = owner[name];
    owner[name] = function (this: unknown, ...given: unknown[]): unknown {
      prepareNodeModule(given[0]);
      return apply(native, this, given);
    };
  }
}
