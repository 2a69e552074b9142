// A module hook that gives this copy of chestlock to whatever imports chestlock. It doesn't await, so both of Node's
// ways to install hooks accept it.
import type { ResolveHook } from 'node:module';

export const resolve: ResolveHook = (specifier, context, next) =>
  next(specifier, /^chestlock($|\/)/.test(specifier) ? { ...context, parentURL: import.meta.url } : context);
