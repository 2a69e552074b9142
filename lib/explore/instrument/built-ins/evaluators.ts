// Rewrites the code that is made from strings, by `eval`, `new Function` and `node:vm`. That is done with or without an
// observer, since a function that is made while a module loads may be called by a thread later.

import { observation, unobserved } from '../observer.js';
import { originalText } from '../rewriter/insertions.js';
import { rewrite } from '../rewriter/rewrite.js';
import {
  apply,
  construct,
  type Native,
  natives,
  replaceConstructor,
  replaceMethods,
  type Unchecked,
} from './replace.js';

// biome-ignore lint/security/noGlobalEval: it runs the scenario's own code, as the scenario asked.
const nativeEval = globalThis.eval;
const nativeToString = Function.prototype.toString;
let isDirectEvalNext = false;

/** A call is a direct `eval`, which sees local variables, only if the name gives the built-in. The next lookup will. */
export function allowDirectEval(): void {
  isDirectEvalNext = true;
}

export function rewriteScript(code: unknown): Unchecked {
  return typeof code === 'string' ? unobserved(() => rewrite(code, 'script', 'evaluated code')) : code;
}

export function replaceEvaluators(): void {
  let indirectEval: unknown = new Proxy(nativeEval, { apply: (_, __, [code]) => nativeEval(rewriteScript(code)) });
  Object.defineProperty(globalThis, 'eval', {
    get() {
      const found = isDirectEvalNext ? nativeEval : indirectEval;
      isDirectEvalNext = false;
      return found;
    },
    set(value) {
      indirectEval = value;
    },
  });
  const handler: ProxyHandler<Native> = {
    apply: (native, _, given) => rewriteFunction(apply(native, undefined, given)),
    construct: (native, given, newTarget) => rewriteFunction(construct(native, given, newTarget)),
  };
  replaceConstructor(globalThis, 'Function', handler);
  for (const example of [async () => {}, function* () {}, async function* () {}]) {
    replaceConstructor(Object.getPrototypeOf(example), 'constructor', handler);
  }
  // A function's text may be run where there are no helpers, or be compared or searched.
  const replacement = {
    toString(this: object): string {
      return originalText(apply(nativeToString, natives.get(this) ?? this, []));
    },
  }.toString;
  natives.set(replacement, nativeToString);
  Object.defineProperty(Function.prototype, 'toString', { value: replacement });
}

function rewriteFunction(made: Native): Native {
  const source = `(${apply(nativeToString, made, [])})`;
  const rewritten = rewriteScript(source);
  return rewritten === source ? made : Object.setPrototypeOf(nativeEval(rewritten), Object.getPrototypeOf(made));
}

/** Another context has built-ins of its own, and a `Script` may run in any context. Those are refused. */
export function replaceVm(vm: Unchecked): void {
  const { runInThisContext, compileFunction } = vm;
  const { runInThisContext: runScript } = vm.Script.prototype;
  const refuse = (): never | undefined =>
    observation.observer?.refuseUnseen('ran code through node:vm', 'put that code in a module, or use new Function');
  replaceMethods(vm.Script.prototype, ['runInContext', 'runInThisContext'], refuse);
  vm.runInThisContext = (code: unknown, options: unknown): unknown => {
    if (!observation.observer) return runInThisContext(rewriteScript(code), options);
    const settings = typeof options === 'string' ? { filename: options } : options;
    return apply(runScript, new vm.Script(rewriteScript(code), settings), [settings]);
  };
  vm.compileFunction = (code: unknown, parameters: unknown, options: Unchecked): unknown => {
    if (options?.parsingContext) refuse();
    return compileFunction(options?.parsingContext ? code : rewriteScript(code), parameters, options);
  };
}
