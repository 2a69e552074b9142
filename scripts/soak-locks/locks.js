// The targets that have owners, and so must report every death that leaves their data half written.
import { setImmediate } from 'node:timers/promises';
import { threadId } from 'node:worker_threads';
import { Condition, lockAll, lockAllAsync, Mutex, RwLock } from 'chestlock/sync';
import { callInAnyWay, check, dawdle, waitInAnyWay, withAnyLimit, words } from './common.js';

const newBooks = () => ({ writer: words(), debits: words(), credits: words() });

/** Books that balance between writes, and that a death can leave half written. */
function ledger({ writer, debits, credits }, repairs, random) {
  const checkBalanced = () => {
    check(Atomics.load(writer, 0) === 0, 'a writer was inside, or died inside and no repair was asked for');
    check(debits[0] === credits[0], 'the books do not balance');
  };
  return {
    read: { begin: checkBalanced, end: checkBalanced },
    write: {
      begin() {
        checkBalanced();
        Atomics.store(writer, 0, threadId);
        debits[0]++;
      },
      end() {
        credits[0]++;
        check(Atomics.exchange(writer, 0, 0) === threadId, 'two threads were inside');
      },
    },
    recover() {
      Atomics.add(repairs, 0, 1);
      if (random) dawdle(random);
      credits[0] = debits[0];
      Atomics.store(writer, 0, 0);
    },
  };
}

function visit({ begin, end }, random) {
  begin();
  dawdle(random);
  end();
  return true;
}

/** Two tasks of this thread, each of which holds the lock across a turn of the event loop. */
async function visitAsTwoTasks(lock, { begin, end }, recover, random) {
  const section = async () => {
    begin();
    await setImmediate();
    end();
  };
  const task = () => withAnyLimit((options) => lock.withLockAsync(section, { ...options, recover }), random);
  const failures = (await Promise.allSettled([task(), task()])).filter(({ status }) => status === 'rejected');
  // A broken invariant has no code, and must not hide behind a timeout.
  if (failures.length > 0) throw (failures.find(({ reason }) => !reason.code) ?? failures[0]).reason;
  return true;
}

/** Visits under `lock`, taken in one of the ways there are. Those without `recover` may meet `ERR_OWNER_DIED`. */
async function visitInAnyWay(lock, section, recover, random) {
  const way = random.int(32);
  if (way === 0) return visitAsTwoTasks(lock, section, recover, random);
  if (way < 12) {
    const call = (method) => (options) => lock[method](() => visit(section, random), { ...options, recover });
    return waitInAnyWay(call('withLock'), call('withLockAsync'), random);
  }
  if (way >= 16) await callInAnyWay(lock, 'lock', [], random);
  else if (!lock.tryLock({ recover })) return false;
  visit(section, random);
  lock.unlock();
  return true;
}

/** Half of the threads give their lock a default `recover`. */
const sometimes = (recover, random) => (random.next() < 0.5 ? { recover } : {});

function finishLedger(lock, books, repairs) {
  const { read, recover } = ledger(books, repairs);
  return lock.withLockAsync(read.begin, { recover, timeoutMs: 5000 });
}

export function mutexTarget(policy) {
  return {
    create: () => ({ handle: new Mutex({ policy }).handle, books: newBooks() }),
    join({ handle, books, repairs }, random) {
      const { write, recover } = ledger(books, repairs, random);
      const mutex = Mutex.from(handle, sometimes(recover, random));
      return () => visitInAnyWay(mutex, write, recover, random);
    },
    supervise: ({ handle, books, repairs }) => ({ finish: () => finishLedger(Mutex.from(handle), books, repairs) }),
  };
}

export const rwLockTarget = {
  // One thread more than slots, so that they change hands.
  create: () => ({ handle: new RwLock({ maxReaders: 3 }).handle, books: newBooks() }),
  join({ handle, books, repairs }, random) {
    const sections = ledger(books, repairs, random);
    const lock = RwLock.from(handle, sometimes(sections.recover, random));
    return () => {
      const side = random.next() < 0.3 ? 'write' : 'read';
      return visitInAnyWay(lock[side], sections[side], sections.recover, random);
    };
  },
  supervise: ({ handle, books, repairs }) => ({
    finish: () => finishLedger(RwLock.from(handle).write, books, repairs),
  }),
};

function openAccounts({ accounts, repairs }, random) {
  return accounts.map(({ handle, books }) => {
    const { read, write, recover } = ledger(books, repairs, random);
    if (handle.kind === 'Mutex') return [{ lock: Mutex.from(handle, { recover }), section: write }];
    const both = RwLock.from(handle, { recover });
    return [
      { lock: both.write, section: write },
      { lock: both.read, section: read },
    ];
  });
}

export const lockAllTarget = {
  create: () => ({
    accounts: [new Mutex(), new Mutex({ policy: 'fair' }), new RwLock()].map(({ handle }) => ({
      handle,
      books: newBooks(),
    })),
  }),
  join(shared, random) {
    const accounts = openAccounts(shared, random);
    return async () => {
      const first = random.int(3);
      const chosen = [first, (first + 1 + random.int(2)) % 3].map((index) => random.pick(accounts[index]));
      const locks = chosen.map(({ lock }) => lock);
      const call = (take) => (options) => take(locks, options);
      const guard = await waitInAnyWay(call(lockAll), call(lockAllAsync), random);
      for (const { section } of chosen) section.begin();
      dawdle(random);
      for (const { section } of chosen) section.end();
      guard.release();
      return true;
    };
  },
  supervise: (shared) => ({
    async finish() {
      for (const [index, [{ lock }]] of openAccounts(shared).entries()) {
        await finishLedger(lock, shared.accounts[index].books, shared.repairs);
      }
    },
  }),
};

const MOST_ITEMS = 2;

/** A bounded buffer, in which even threads add and odd ones take. A lost notice leaves some thread asleep for good. */
export const conditionTarget = {
  create: () => ({
    handle: new Mutex().handle,
    changes: [new Condition().handle, new Condition().handle],
    books: newBooks(),
    items: words(),
  }),
  join({ handle, changes, books, items, repairs }, random, threadIndex) {
    const { write, recover } = ledger(books, repairs, random);
    const [hasRoom, hasItems] = changes.map((change) => Condition.from(change));
    const mutex = Mutex.from(handle, {
      recover() {
        recover();
        // The dead thread may have made its change and not told of it.
        hasRoom.notifyAll();
        hasItems.notifyAll();
      },
    });
    const [step, limit, awaited, told] =
      threadIndex % 2 === 0 ? [1, MOST_ITEMS, hasRoom, hasItems] : [-1, 0, hasItems, hasRoom];
    return async () => {
      await callInAnyWay(mutex, 'lock', [], random);
      try {
        while (items[0] === limit) await callInAnyWay(awaited, 'wait', [mutex], random);
        visit(write, random);
        items[0] += step;
        check(items[0] >= 0 && items[0] <= MOST_ITEMS, `the buffer has ${items[0]} items`);
        told.notifyOne();
        return true;
      } finally {
        mutex.unlock();
      }
    };
  },
  supervise: ({ handle, books, repairs }) => ({ finish: () => finishLedger(Mutex.from(handle), books, repairs) }),
};
