// Loading users' modules on any thread, and a clock that threads share.
export { clock } from './clock.js';
export {
  chooseHooks,
  importedFile,
  installHooks,
  installHooksFrom,
  invalidModule,
  loadDefaultExport,
  loadModule,
  type ModuleLocation,
  moduleUrl,
  nameOrModule,
} from './load-module.js';
export { BUNDLED_LOCKS, type BundledLock, bundledLockUrl, isBundledLock, lockUrl, namesFile } from './lock-modules.js';
export { load as loadTypeScript, removeTypes, resolve as resolveTypeScript } from './typescript-hooks.js';
