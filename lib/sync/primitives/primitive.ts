/// <reference lib="esnext.disposable" preserve="true" />
// What the public primitives have in common: a name, options, and the blocking and async ways to wait.
import { checkFlag, checkKeys, invalidOption, LockError } from '../../errors.js';
import type { Site } from '../core/handle.js';
import { nodeThreadIdOf, THIS_THREAD, threadOf } from '../core/home.js';
import { type Steps, type TaskLine, Wait } from '../core/wait.js';
import type { Probe } from '../profiler/probe.js';

/** Options for one thread's object, taken by constructors and by `from`. */
export interface LocalOptions {
  /** Lets blocking calls run on the main thread, where they stop timers, I/O and workers' output while they wait. */
  readonly blockMainThread?: boolean | undefined;
}

/** Options that every primitive's constructor takes. */
export interface PrimitiveOptions extends LocalOptions {
  /** Shown in errors. */
  readonly name?: string | undefined;
}

/** Options for a call that may wait. */
export interface WaitOptions extends LocalOptions {
  /** Gives up with `ERR_LOCK_TIMEOUT` after this long. The default is to wait for ever. */
  readonly timeoutMs?: number | undefined;
  /** Gives up with the signal's reason. A blocked thread hears no events, so a blocking call looks only at its start. */
  readonly signal?: AbortSignal | undefined;
}

/** Something held, for `using`. Releasing it a second time does nothing. */
export interface Guard extends Disposable {
  /** Releases it now, as the end of a `using` block would. */
  release(): void;
}

/** The lowest bit of a word used with `awaitChange`: somebody may sleep on it. */
const WAITED = 1;

/** @internal The keys of `PrimitiveOptions`. */
export const PRIMITIVE_KEYS = ['name', 'blockMainThread'];
const WAIT_KEYS = ['timeoutMs', 'signal', 'blockMainThread', 'recover'];
const IS_MAIN_THREAD = THIS_THREAD === threadOf(0);
let unnamedCount = 0;

/** @internal The method that `console.log` calls. */
export const INSPECT = Symbol.for('nodejs.util.inspect.custom');
/** @internal */
export type Inspect = (value: unknown, options: object) => string;

/** What every primitive has. */
export abstract class Primitive {
  /** The name given at creation, or a made-up one. */
  readonly name: string;
  /** @internal */
  readonly site: Site;
  /** @internal Whether blocking calls need no option of their own. */
  readonly mayBlock: boolean;
  readonly #kind: string;

  /** @internal */
  constructor(kind: string, site: Site, { name, blockMainThread }: PrimitiveOptions) {
    if (name !== undefined && typeof name !== 'string') throw invalidOption('name', 'a string', name);
    this.#kind = kind;
    this.name = name ?? `unnamed ${nodeThreadIdOf(THIS_THREAD)}.${++unnamedCount}`;
    this.site = site;
    this.mayBlock = checkFlag('blockMainThread', blockMainThread) || !IS_MAIN_THREAD;
  }

  /** @internal */
  get label(): string {
    return `${this.#kind} "${this.name}"`;
  }

  /** @internal Loggers would otherwise walk the whole of the shared memory that it lives in. */
  toJSON(): { kind: string; name: string } {
    return { kind: this.#kind, name: this.name };
  }

  /** @internal */
  [INSPECT](_depth: number, options: object, inspect: Inspect): string {
    return `${this.#kind} ${inspect({ name: this.name }, options)}`;
  }

  /** @internal Checks the options of the blocking call `method`, before anything is changed. */
  checkBlocking(method: string, options: WaitOptions | undefined): void {
    checkWaitOptions(options);
    if (this.mayBlock || options?.blockMainThread) return;
    const advice = `use ${method}Async(), or pass { blockMainThread: true }`;
    throw new LockError(
      'ERR_BLOCKS_MAIN_THREAD',
      `${method}() on ${this.label} would block the main thread: ${advice}`,
    );
  }

  /** @internal */
  block<T>(options: WaitOptions | undefined, algorithm: (wait: Wait) => Steps<T>): T {
    const wait = new Wait(true, options?.timeoutMs);
    return wait.run(algorithm(wait));
  }

  /**
   * @internal With a `probe`, a profile counts the wait, and its end as an acquisition. `enter` is called in the same
   * microtask as the algorithm's last step, so no other task's code runs in between, and its result is the promise's.
   */
  awaitTurn<T, Result = T>(
    options: WaitOptions | undefined,
    algorithm: (wait: Wait) => Steps<T>,
    line: TaskLine,
    probe?: Probe,
    enter: (outcome: T) => Result | Promise<Result> = (outcome) => outcome as unknown as Result,
  ): Promise<Result> {
    const wait = new Wait(false, options?.timeoutMs);
    const endWait = probe?.follow(wait);
    return wait
      .runAsync(algorithm(wait), {
        signal: options?.signal,
        line,
        whenLate: () => this.timedOut(wait),
        enter(outcome) {
          endWait?.(true);
          return enter(outcome);
        },
      })
      .catch((error) => {
        endWait?.(false);
        throw error;
      });
  }

  /**
   * @internal One round of waiting for the word at `offset` to change from `seen`. It sets `WAITED` in the word, and
   * whoever changes it then calls `announce`. All waiters wake, so one that dies or gives up takes no wake-up with it.
   */
  *awaitChange(wait: Wait, offset: number, seen: number): Steps<void> {
    if (wait.spin()) return;
    if (wait.isOver) this.timedOut(wait);
    const { words } = this.site;
    const at = this.site.at + offset;
    const value = seen | WAITED;
    if (value === seen || Atomics.compareExchange(words, at, seen, value) === seen) {
      yield { words, at, value, subject: this };
    }
  }

  /** @internal Replaces `seen` by `next`, which must lack `WAITED`, and wakes its waiters. False if the word had changed. */
  announce(offset: number, seen: number, next: number): boolean {
    const { words, at } = this.site;
    if (Atomics.compareExchange(words, at + offset, seen, next) !== seen) return false;
    if (seen & WAITED) Atomics.notify(words, at + offset);
    return true;
  }

  /** @internal */
  load(offset: number): number {
    return Atomics.load(this.site.words, this.site.at + offset);
  }

  /** @internal */
  timedOut(wait: Wait, detail = ''): never {
    throw new LockError('ERR_LOCK_TIMEOUT', `gave up waiting for ${this.label} after ${wait.timeoutMs} ms${detail}`);
  }
}

/** `checkKeys` alone would take longer than an uncontended lock and unlock. */
function hasOnlyWaitKeys(options: unknown): boolean {
  if (typeof options !== 'object' || options === null || Array.isArray(options)) return false;
  for (const key in options) {
    if (key !== 'recover' && key !== 'timeoutMs' && key !== 'signal' && key !== 'blockMainThread') return false;
  }
  return true;
}

/** @internal Throws if the options are malformed, or their signal has already aborted. */
export function checkWaitOptions(options: (WaitOptions & { readonly recover?: unknown }) | undefined): void {
  if (options === undefined) return;
  if (!hasOnlyWaitKeys(options)) checkKeys('the options', options, WAIT_KEYS);
  const { timeoutMs, signal, blockMainThread, recover } = options;
  if (timeoutMs !== undefined && !(typeof timeoutMs === 'number' && timeoutMs >= 0)) {
    throw invalidOption('timeoutMs', 'a number of at least 0', timeoutMs);
  }
  if (recover !== undefined) checkCallback('recover', recover);
  checkFlag('blockMainThread', blockMainThread);
  if (signal === undefined) return;
  if (typeof signal?.throwIfAborted !== 'function') throw invalidOption('signal', 'an AbortSignal', signal);
  signal.throwIfAborted();
}

/** @internal */
export function checkCallback(name: string, value: unknown): void {
  if (typeof value !== 'function') throw invalidOption(name, 'a function', value);
}

function isThenable<T>(value: T | PromiseLike<T>): value is PromiseLike<T> {
  return typeof (value as PromiseLike<T> | undefined)?.then === 'function';
}

/** @internal A callback that returns a promise would go on after its lock was released. */
export function refusePromise<T>(result: T, method: string): T {
  if (!isThenable(result)) return result;
  // The error below is the one to report, not a later rejection that nobody can catch.
  result.then(undefined, () => {});
  throw new LockError('ERR_ASYNC_CALLBACK', `a callback of ${method}() returned a promise: use ${method}Async()`);
}

/** @internal Calls `release` once the callback's result has settled, and at once if that is no promise. */
export function callThenRelease<T>(callback: () => T | PromiseLike<T>, release: () => void): T | Promise<T> {
  let isPending = false;
  try {
    const result = callback();
    if (!isThenable(result)) return result;
    isPending = true;
    return Promise.resolve(result).finally(release);
  } finally {
    if (!isPending) release();
  }
}

/** @internal */
export function createGuard(release: () => void): Guard {
  let isHeld = true;
  const releaseOnce = (): void => {
    if (!isHeld) return;
    isHeld = false;
    release();
  };
  return { release: releaseOnce, [Symbol.dispose]: releaseOnce };
}

/** @internal The constructor options for an object made by `from`. */
export function receivedOptions({ name }: { readonly name: string }, options: LocalOptions = {}): PrimitiveOptions {
  checkKeys('the options', options, ['blockMainThread']);
  return { name, blockMainThread: options.blockMainThread };
}
