// The targets without owners. After each kill the rest pause, and what is missing must be what the dead were handling.
import { Barrier, Channel, Semaphore } from 'chestlock/sync';
import { callInAnyWay, check, dawdle, THREADS, waitInAnyWay, words } from './common.js';

const PERMITS = 4;

export const semaphoreTarget = {
  create: () => ({
    handle: new Semaphore({ permits: PERMITS }).handle,
    /** How many each thread is asking for, holding or giving back. */
    wanted: words(THREADS),
    inside: words(),
    /** What the supervisor has released in case the dead held them. */
    lent: words(),
  }),
  join({ handle, wanted, inside, lent }, random, threadIndex) {
    const semaphore = Semaphore.from(handle);
    const acquire = (method, count) => (options) => semaphore[method](count === 1 ? options : { ...options, count });
    return async () => {
      const count = random.pick([1, 1, 2, 3]);
      Atomics.store(wanted, threadIndex, count);
      try {
        if (random.next() > 0.1) await waitInAnyWay(acquire('acquire', count), acquire('acquireAsync', count), random);
        else if (!semaphore.tryAcquire({ count })) return false;
        check(Atomics.add(inside, 0, count) + count <= PERMITS + Atomics.load(lent, 0), 'too many permits were taken');
        dawdle(random);
        Atomics.sub(inside, 0, count);
        semaphore.release(count);
        return true;
      } finally {
        Atomics.store(wanted, threadIndex, 0);
      }
    };
  },
  supervise({ handle, wanted, inside, lent }) {
    const semaphore = Semaphore.from(handle);
    return {
      onDeath(dead) {
        for (const index of dead) Atomics.add(lent, 0, wanted[index]);
        semaphore.release(lent[0]);
      },
      audit(dead) {
        const lost = PERMITS + lent[0] - semaphore.permits;
        const possible = dead.reduce((sums, index) => sums.flatMap((sum) => [sum, sum + wanted[index]]), [0]);
        check(possible.includes(lost) && lost >= inside[0], `${lost} permits are missing, not one of ${possible}`);
        check(semaphore.tryAcquire({ count: lent[0] - lost }), 'free permits could not be taken');
        for (const counts of [wanted, inside, lent]) counts.fill(0);
      },
    };
  },
};

/** A message is its sender's index and a serial number. As bytes the number is repeated, so that a torn one shows. */
const MESSAGE_WORDS = 64;
const SENDER_SPAN = THREADS + 1;
const FORMATS = {
  number: {
    options: {},
    encode: (sender, serial) => serial * SENDER_SPAN + sender,
    decode: (message) => [message % SENDER_SPAN, Math.floor(message / SENDER_SPAN)],
  },
  bytes: {
    options: { type: 'bytes', maxBytes: MESSAGE_WORDS * Int32Array.BYTES_PER_ELEMENT },
    encode: (sender, serial) => new Uint8Array(new Int32Array(MESSAGE_WORDS).fill(serial).fill(sender, 0, 1).buffer),
    decode(message) {
      const [sender, serial, ...copies] = new Int32Array(message.buffer);
      check(copies.length === MESSAGE_WORDS - 2 && copies.every((copy) => copy === serial), 'a message was torn');
      return [sender, serial];
    },
  },
};

const isSender = (threadIndex) => threadIndex % 2 === 0;

export function channelTarget(type) {
  const { options, encode, decode } = FORMATS[type];
  /** `balance` counts each send and each receipt just after it. */
  function openEnd({ handle, serials, balance }, threadIndex) {
    const latest = new Map();
    return {
      channel: Channel.from(handle),
      nextMessage: () => encode(threadIndex, ++serials[threadIndex]),
      countSent(wasSent) {
        if (wasSent) Atomics.add(balance, 0, 1);
        return wasSent;
      },
      countReceived(message) {
        if (message === undefined) return false;
        Atomics.sub(balance, 0, 1);
        const [sender, serial] = decode(message);
        check(serial > (latest.get(sender) ?? 0), 'a message came twice, or out of order');
        latest.set(sender, serial);
        return true;
      },
    };
  }
  return {
    create: () => ({
      handle: new Channel({ capacity: 3, ...options }).handle,
      serials: words(SENDER_SPAN),
      balance: words(),
    }),
    join(shared, random, threadIndex) {
      const { channel, nextMessage, countSent, countReceived } = openEnd(shared, threadIndex);
      return async () => {
        const onlyTries = random.next() < 0.1;
        if (!isSender(threadIndex)) {
          return countReceived(onlyTries ? channel.tryReceive() : await callInAnyWay(channel, 'receive', [], random));
        }
        if (onlyTries) return countSent(channel.trySend(nextMessage()));
        await callInAnyWay(channel, 'send', [nextMessage()], random);
        return countSent(true);
      };
    },
    supervise(shared) {
      const { channel, nextMessage, countSent, countReceived } = openEnd(shared, THREADS);
      return {
        unblock: () => countReceived(channel.tryReceive()) || countSent(channel.trySend(nextMessage())),
        audit(dead) {
          // A dead receiver may have taken one with it, and a dead sender may have sent one and not counted it.
          const missing = shared.balance[0] - channel.length;
          const senders = dead.filter(isSender).length;
          check(missing >= -senders && missing <= dead.length - senders, `${missing} messages are missing`);
          shared.balance[0] = channel.length;
        },
      };
    },
  };
}

const PARTIES = 3;

/** In each round one party leads and the others follow, so the balance is 0 between rounds. */
const countPass = (balance, isLeader) => Atomics.add(balance, 0, isLeader ? PARTIES - 1 : -1);

export const barrierTarget = {
  create: () => ({ handle: new Barrier({ parties: PARTIES }).handle, balance: words() }),
  join({ handle, balance }, random) {
    const barrier = Barrier.from(handle);
    return async () => {
      countPass(balance, await callInAnyWay(barrier, 'wait', [], random));
      return true;
    };
  },
  supervise({ handle, balance }) {
    const barrier = Barrier.from(handle);
    const standIn = () =>
      barrier.waitAsync({ timeoutMs: 1 }).then(
        (isLeader) => countPass(balance, isLeader),
        (error) => check(error.code === 'ERR_LOCK_TIMEOUT', error.message),
      );
    const unblock = () => Promise.all(Array.from({ length: PARTIES - 1 }, standIn));
    return {
      unblock,
      async audit(dead) {
        // A party that died waiting still counts, so end its round.
        if (barrier.waiting > 0) await unblock();
        const isPossible = balance[0] >= -(PARTIES - 1) * dead.length && balance[0] <= dead.length;
        check(barrier.waiting === 0 && isPossible, `the rounds are off by ${balance[0]} parties`);
        balance[0] = 0;
      },
    };
  },
};
