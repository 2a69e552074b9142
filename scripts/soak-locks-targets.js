// What the threads of soak-locks.js do with each primitive. `join` gives a function that plays one round and tells
// whether it got through; `finish` checks what is left once every thread is gone.
import { threadId } from 'node:worker_threads';
import { Channel, Mutex, RwLock } from 'chestlock/sync';

export function createShared(threads) {
  const words = (count) => new Int32Array(new SharedArrayBuffer(count * Int32Array.BYTES_PER_ELEMENT));
  return {
    rounds: words(threads),
    repairs: words(1),
    writer: words(1),
    debits: words(1),
    credits: words(1),
    sent: words(threads),
  };
}

function check(condition, problem) {
  if (!condition) throw new Error(problem);
}

/** Mostly a moment, and now and then long enough for waiters to sleep and starve. */
function dawdle(random) {
  const until = performance.now() + (random.next() < 0.01 ? 1.5 : 0.01) * random.next();
  while (performance.now() < until);
}

/** Books that balance between writes, and that a death can leave half written. */
function ledger({ writer, debits, credits, repairs }, random) {
  const checkBalanced = () => {
    check(Atomics.load(writer, 0) === 0, 'a writer was inside, or died inside and no repair was asked for');
    check(debits[0] === credits[0], 'the books do not balance');
  };
  return {
    checkBalanced,
    read() {
      checkBalanced();
      dawdle(random);
      checkBalanced();
      return true;
    },
    write() {
      checkBalanced();
      Atomics.store(writer, 0, threadId);
      debits[0]++;
      dawdle(random);
      credits[0]++;
      check(Atomics.exchange(writer, 0, 0) === threadId, 'two threads were inside');
      return true;
    },
    recover() {
      Atomics.add(repairs, 0, 1);
      if (random) dawdle(random);
      credits[0] = debits[0];
      Atomics.store(writer, 0, 0);
    },
  };
}

/** Runs `section` under `lock`, taken in one of the ways there are. */
function inAnyWay(lock, section, recover, random) {
  switch (random.int(8)) {
    case 0:
      return lock.withLockAsync(section, { recover });
    case 1:
      return lock.withLock(section, { recover, timeoutMs: 2 * random.next() });
    case 2:
      return lock.withLock(section);
    case 3:
      if (!lock.tryLock({ recover })) return false;
      section();
      lock.unlock();
      return true;
    default:
      return lock.withLock(section, { recover });
  }
}

function finishLedger(lock, shared) {
  const { checkBalanced, recover } = ledger(shared);
  return lock.withLockAsync(checkBalanced, { recover, timeoutMs: 5000 });
}

function mutexTarget(policy) {
  return {
    create: () => new Mutex({ policy }),
    join(handle, shared, random) {
      const mutex = Mutex.from(handle, { backend: random.pick(['wasm', 'atomics']) });
      const { write, recover } = ledger(shared, random);
      return () => inAnyWay(mutex, write, recover, random);
    },
    finish: (handle, shared) => finishLedger(Mutex.from(handle), shared),
  };
}

const rwLockTarget = {
  create: () => new RwLock({ maxReaders: 3 }),
  join(handle, shared, random) {
    const lock = RwLock.from(handle);
    const books = ledger(shared, random);
    return () => {
      const side = random.next() < 0.3 ? 'write' : 'read';
      return inAnyWay(lock[side], books[side], books.recover, random);
    };
  },
  finish: (handle, shared) => finishLedger(RwLock.from(handle).write, shared),
};

/** A message is its sender's seat, and then its serial number over and over, so that a torn one shows. */
const MESSAGE_WORDS = 64;

const channelTarget = {
  create: () => new Channel({ capacity: 3, type: 'bytes', maxBytes: MESSAGE_WORDS * Int32Array.BYTES_PER_ELEMENT }),
  join(handle, { sent }, random, seat) {
    const channel = Channel.from(handle);
    const latest = new Map();
    return async () => {
      const method = (name) => (random.next() < 0.1 ? `${name}Async` : name);
      // Even seats send and odd ones receive.
      if (seat % 2 === 0) {
        const message = new Int32Array(MESSAGE_WORDS).fill(++sent[seat]).fill(seat, 0, 1);
        await channel[method('send')](new Uint8Array(message.buffer));
        return true;
      }
      const [sender, serial, ...copies] = new Int32Array((await channel[method('receive')]()).buffer);
      check(copies.length === MESSAGE_WORDS - 2 && copies.every((copy) => copy === serial), 'a message was torn');
      check(serial > (latest.get(sender) ?? 0), 'a message came twice, or out of order');
      latest.set(sender, serial);
      return true;
    };
  },
  async finish(handle) {
    const channel = Channel.from(handle);
    while (channel.tryReceive());
    await channel.sendAsync(Uint8Array.of(7), { timeoutMs: 5000 });
    check(channel.tryReceive()?.[0] === 7, 'the channel no longer works');
  },
};

export const TARGETS = {
  adaptive: mutexTarget('adaptive'),
  fair: mutexTarget('fair'),
  spin: mutexTarget('spin'),
  RwLock: rwLockTarget,
  Channel: channelTarget,
};
