import { createRandom } from '../../random.js';
import type { LockDefinition } from '../../sync/index.js';
import { checkLockDefinition, lockWords } from '../../sync/internal.js';
import { invalidModule, loadDefaultExport } from '../../threads/index.js';
import { loadScenario, type Scenario, type Source } from './scenario.js';

/** The lock doesn't start at word 0, which catches one that forgets `at`. */
const AT = 1;

interface State {
  readonly words: Int32Array;
  /** The number of the thread that holds the lock, counting from 1, or 0. */
  readonly holder: Int32Array;
}

/** Imports a scenario, or a user's lock and the scenario that tests it. */
export async function loadSource({ role, href }: Source): Promise<Scenario> {
  if (role === 'scenario') return loadScenario(href);
  const definition = await loadDefaultExport(role, href);
  const fault = checkLockDefinition(definition);
  if (fault !== undefined) throw invalidModule(role, href, fault);
  return lockScenario(definition as LockDefinition) as Scenario;
}

/**
 * Three threads, since a woken thread can forget another sleeper only if there is one. The first takes the lock twice,
 * so that it can overtake a thread that it has just woken. The last begins with `tryLock`, if there is one.
 * With a lock for two threads, the second does that, and then takes the lock again.
 */
function lockScenario(lock: LockDefinition): Scenario<State> {
  const names = ['first', 'second', 'third'];
  const threads = Math.min(names.length, lock.maxThreads ?? names.length);
  const size = lockWords(lock, threads);
  const shared = (words: number): Int32Array =>
    new Int32Array(new SharedArrayBuffer(words * Int32Array.BYTES_PER_ELEMENT));

  function visit({ words, holder }: State, thread: number, tries: boolean): void {
    const caller = { thread: thread - 1, threads };
    if (!(tries && lock.tryLock?.(words, AT, caller))) lock.lock(words, AT, caller);
    const other = Atomics.exchange(holder, 0, thread);
    if (other !== 0) throw new Error(`it took the lock while ${names[other - 1]} held it`);
    Atomics.store(holder, 0, 0);
    lock.unlock(words, AT, caller);
  }

  const play = (thread: number, visits: readonly boolean[]) => (state: State) => {
    // Many locks back off for a random time, so each thread gets a sequence of its own that every schedule repeats.
    const random = createRandom(thread);
    Math.random = () => random.next();
    for (const tries of visits) visit(state, thread, tries);
  };

  return {
    setup() {
      const words = shared(AT + size + 1);
      lock.init?.(words, AT, { threads });
      return { words, holder: shared(1) };
    },
    threads: {
      first: play(1, [false, false]),
      ...(threads === 2 ? { second: play(2, [true, false]) } : { second: play(2, [false]), third: play(3, [true]) }),
    },
    check({ words }) {
      if (words[0] !== 0 || words.at(-1) !== 0) throw new Error('the lock wrote outside its own words');
    },
  };
}
