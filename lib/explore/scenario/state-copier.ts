// Gives each thread a copy of the state in each schedule, so that nothing but shared memory carries over between them.
// The state is looked through once, since doing that for each copy took a tenth of a short schedule's time.
import { openPort, type PortHost } from '../../runtime/internal.js';
import { type TypedArray, tracked } from '../instrument/tracked.js';
import { isWebAssembly, type PackedState, sharedBufferOf } from './state.js';

/** Gives one part of a copy. `made` has the parts so far, by number, since the state may hold an object twice or in itself. */
type Maker = (made: unknown[], host: PortHost) => unknown;

/** The function that copies a state. A copy's ports are opened by the `host` that it is given. */
export function copierOf(packed: PackedState): (host: PortHost) => unknown {
  const makers = new Map<unknown, Maker>();

  /** Nothing for a value that all copies share. */
  function makerOf(value: unknown): Maker | undefined {
    if (typeof value !== 'object' || value === null) return undefined;
    if (!packed.tracked.has(value) && (sharedBufferOf(value) || isWebAssembly(value, 'Module'))) return undefined;
    if (!makers.has(value)) {
      const number = makers.size;
      makers.set(value, (made, host) => (made[number] ??= makeAnew(made, host)));
      const makeAnew = containerMaker(value, number) ?? leafMaker(value);
    }
    return makers.get(value);
  }

  const partOf = (value: unknown): Maker => makerOf(value) ?? (() => value);

  /** Each enters its copy in `made` before it fills it. */
  function containerMaker(value: object, number: number): Maker | undefined {
    if (value instanceof Map) {
      const entries = [...value].map(([key, entry]) => [partOf(key), partOf(entry)] as const);
      return (made, host) => {
        const copy = new Map();
        made[number] = copy;
        for (const [key, entry] of entries) copy.set(key(made, host), entry(made, host));
        return copy;
      };
    }
    if (value instanceof Set) {
      const entries = [...value].map(partOf);
      return (made, host) => {
        const copy = new Set();
        made[number] = copy;
        for (const entry of entries) copy.add(entry(made, host));
        return copy;
      };
    }
    const length = Array.isArray(value) ? value.length : undefined;
    if (length === undefined && Object.getPrototypeOf(value) !== Object.prototype) return undefined;
    const fields = Object.entries(value).flatMap(([key, field]) => {
      const make = makerOf(field);
      return make ? [{ key, make }] : [];
    });
    return (made, host) => {
      const copy = (length === undefined ? { ...value } : Object.assign(Array(length), value)) as Record<
        string,
        unknown
      >;
      made[number] = copy;
      for (const { key, make } of fields) copy[key] = make(made, host);
      return copy;
    };
  }

  function leafMaker(value: object): Maker {
    const port = packed.ports.get(value)?.port;
    if (port !== undefined) return (_, host) => openPort(host, port);
    return packed.tracked.has(value) ? () => tracked(value as TypedArray) : () => structuredClone(value);
  }

  const root = partOf(packed.state);
  return (host) => root([], host);
}
