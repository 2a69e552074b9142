// Refuses the uses of shared memory that can't be observed: growing it, and WebAssembly code that has it.
import { observation } from '../observer.js';
import { isSharedBuffer } from '../shared-views.js';
import { apply, construct, type Native, replaceConstructor, replaceMethods, type Unchecked } from './replace.js';

const { WebAssembly: wasm } = globalThis as Unchecked;

function refuseGrowth(): void {
  observation.observer?.refuseUnseen('grew shared memory', 'make it at its full size in setup');
}

function refuseWebAssembly(): void {
  observation.observer?.refuseUnseen(
    'used WebAssembly code that has shared memory',
    "its accesses can't be seen, so explore a JavaScript version of that code",
  );
}

export function refuseUnseenMemory(): void {
  replaceMethods(SharedArrayBuffer.prototype, ['grow'], refuseGrowth);
  // There is no WebAssembly under --jitless.
  if (!wasm) return;
  replaceMethods(wasm.Memory.prototype, ['grow'], (native, memory, given) =>
    isSharedMemory(memory) ? refuseGrowth() : apply(native, memory, given),
  );
  replaceConstructor(wasm, 'Instance', {
    construct(native, given, newTarget) {
      const imports = checkImports(given[1]);
      return guardExports(construct(native, given, newTarget), imports);
    },
  });
  const { instantiate } = wasm;
  wasm.instantiate = (...given: unknown[]): unknown => {
    const imports = checkImports(given[1]);
    return instantiate(...given).then((made: Unchecked) => {
      guardExports(made.instance ?? made, imports);
      return made;
    });
  };
}

function isSharedMemory(value: Unchecked): boolean {
  return value instanceof wasm.Memory && isSharedBuffer(value.buffer);
}

/** Whether an import object offers a shared memory, which is refused at once if there is an observer. */
function checkImports(imports: unknown): boolean {
  const hasShared = Object.values(imports ?? {}).some((group) => Object.values(group ?? {}).some(isSharedMemory));
  if (hasShared) refuseWebAssembly();
  return hasShared;
}

/** An instance that is made while a module loads is refused only once a thread calls it. */
function guardExports(instance: Unchecked, importsShared: boolean): object {
  if (!importsShared && !Object.values(instance.exports).some(isSharedMemory)) return instance;
  const exports = Object.assign(Object.create(null), instance.exports);
  replaceMethods(exports, Object.keys(exports), refuseWebAssembly as Native);
  return Object.defineProperty(instance, 'exports', { value: Object.freeze(exports) });
}
