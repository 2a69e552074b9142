import { type Agent, running } from './agent.js';

export type AnyFunction = (...rest: unknown[]) => unknown;
/** A stand-in for a function. It is given the real one, with its `this` bound, after the agent. */
export type StandIn<Rest extends unknown[]> = (agent: Agent, real: AnyFunction, ...rest: Rest) => unknown;

/** Changes to properties, which can all be taken back. */
export class Patches {
  readonly #undo: (() => void)[] = [];

  set(object: object, key: PropertyKey, value: unknown): void {
    const before = Object.getOwnPropertyDescriptor(object, key);
    if (before?.configurable === false && !before.writable) return;
    const { enumerable = false, configurable = true } = before ?? {};
    Object.defineProperty(object, key, { value, writable: true, enumerable, configurable });
    this.onRestore(() => {
      // Whoever has replaced it since, such as a test's fake timers, expects to find its own value there.
      if (Reflect.get(object, key) !== value) return;
      if (before) Object.defineProperty(object, key, before);
      else Reflect.deleteProperty(object, key);
    });
  }

  /** Has `standIn` answer the calls of a function that an agent makes. It leaves a test runner's mock as it is. */
  method<Rest extends unknown[]>(object: object, key: PropertyKey, standIn: StandIn<Rest>): object | undefined {
    const real: unknown = Reflect.get(object, key);
    if (typeof real !== 'function' || Reflect.get(real, 'mock') !== undefined) return undefined;
    return this.wrap(object, key, standIn);
  }

  /** As `method`, for a function that is known to be there, mock or not. */
  wrap<Rest extends unknown[]>(object: object, key: PropertyKey, standIn: StandIn<Rest>): object {
    const real = Reflect.get(object, key) as AnyFunction;
    function replaced(this: unknown, ...rest: Rest): unknown {
      const { agent } = running;
      if (!agent) return Reflect.apply(real, this, rest);
      return standIn(agent, (...given) => Reflect.apply(real, this, given), ...rest);
    }
    // Such as `realpath.native`, and the forms that `util.promisify` looks for.
    this.set(object, key, Object.setPrototypeOf(replaced, real));
    return replaced;
  }

  /** Has `standIn` answer an agent's `new` of a class, which otherwise stays as it is. */
  construction(
    object: object,
    key: string,
    standIn: (agent: Agent, real: (...rest: unknown[]) => object, rest: unknown[]) => object,
  ): void {
    const real = Reflect.get(object, key) as new () => object;
    const replaced: typeof real = new Proxy(real, {
      construct(target, rest, newTarget) {
        const construct = (...given: unknown[]): object =>
          Reflect.construct(target, given, newTarget === replaced ? target : newTarget);
        return running.agent ? standIn(running.agent, construct, rest) : construct(...rest);
      },
    });
    this.set(object, key, replaced);
    this.set(real.prototype, 'constructor', replaced);
  }

  onRestore(undo: () => void): void {
    this.#undo.push(undo);
  }

  restore(): void {
    for (const undo of this.#undo.splice(0).reverse()) undo();
  }
}
