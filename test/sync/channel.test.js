import { Channel } from 'chestlock/sync';
import { afterEach, expect, test } from 'vitest';
import { createRandom } from '../../lib/random.ts';
import { codeOf, killAll, spawn, spawnMany } from './fixtures/spawn.js';

afterEach(killAll);

test.each([{ capacity: 1 }, { capacity: 7, type: 'bytes', maxBytes: 50 }])(
  'each message of many senders reaches one of many receivers, whole and in order: %o',
  async (options) => {
    const channel = new Channel(options);
    const { handle } = channel;
    const receiving = spawnMany(
      3,
      async ({ Channel, stopRechecks }, { handle, index }) => {
        const channel = Channel.from(handle);
        stopRechecks();
        if (index > 0) return [...channel];
        const messages = [];
        for await (const message of channel) messages.push(message);
        return messages;
      },
      { handle },
    );
    await spawnMany(
      3,
      async ({ Channel, stopRechecks }, { handle, index }) => {
        const channel = Channel.from(handle);
        stopRechecks();
        for (let id = index * 1000; id < (index + 1) * 1000; id++) {
          const message = handle.type === 'bytes' ? Buffer.from(`${id} `.repeat(1 + (id % 10))) : id;
          await channel[index === 0 ? 'sendAsync' : 'send'](message);
        }
      },
      { handle },
    );
    channel.close();
    const decode = (bytes) => {
      const text = Buffer.from(bytes).toString();
      const id = Number.parseInt(text, 10);
      return text === `${id} `.repeat(1 + (id % 10)) ? id : text;
    };
    const received = (await receiving).map((messages) => (options.type ? messages.map(decode) : messages));
    const ascending = (ids) => ids.toSorted((a, b) => a - b);
    expect(ascending(received.flat())).toEqual(Array.from({ length: 3000 }, (_, id) => id));
    for (const ids of received) {
      for (const sender of [0, 1, 2]) {
        const fromSender = ids.filter((id) => Math.floor(id / 1000) === sender);
        expect(fromSender).toEqual(ascending(fromSender));
      }
    }
  },
);

test('it holds any number, up to its capacity, and times out when full or empty', () => {
  const numbers = [0, -0, Number.NaN, 2 ** 53, 0.1];
  const channel = new Channel({ capacity: numbers.length, blockMainThread: true });
  expect(numbers.map((number) => channel.trySend(number))).not.toContain(false);
  expect(channel.trySend(1)).toBe(false);
  expect(codeOf(() => channel.send(1, { timeoutMs: 1 }))).toBe('ERR_LOCK_TIMEOUT');
  expect(numbers.map(() => channel.receive())).toEqual(numbers);
  expect(channel.tryReceive()).toBeUndefined();
  expect(codeOf(() => channel.receive({ timeoutMs: 1 }))).toBe('ERR_LOCK_TIMEOUT');
});

test("a thread's unawaited sends keep their order, and their bytes as they were", async () => {
  const channel = new Channel({ capacity: 1, type: 'bytes', maxBytes: 1 });
  const bytes = new Uint8Array(1);
  const sends = [1, 2, 3, 4].map((value) => channel.sendAsync(bytes.fill(value)));
  sends.push(channel.sendAsync(new Uint8Array(0)));
  const received = await Promise.all(sends.map(() => channel.receiveAsync()));
  expect(received.map((message) => [...message])).toEqual([[1], [2], [3], [4], []]);
});

test('closing wakes a waiting sender and receiver, and keeps what was sent', async () => {
  const [full, empty] = [new Channel({ capacity: 1 }), new Channel({ capacity: 1 })];
  full.trySend(7);
  const sender = spawn(({ Channel, reportWaiting, stopRechecks, errorOf }, handle) => {
    stopRechecks();
    reportWaiting();
    return errorOf(() => Channel.from(handle).send(8)).code;
  }, full.handle);
  const receiver = empty.receiveAsync();
  await sender.reached('waiting');
  full.close();
  empty.close();
  expect([await sender.result, await receiver]).toEqual(['ERR_CHANNEL_CLOSED', undefined]);
  expect([full.isClosed, await full.receiveAsync(), await full.receiveAsync()]).toEqual([true, 7, undefined]);
});

test('a sender that dies at any step has sent its whole message or nothing', async () => {
  const outcomes = [];
  for (let step = 1, isPastEnd = false; !isPastEnd; step++) {
    const channel = new Channel({ capacity: 2 });
    isPastEnd = await spawn(
      ({ Channel, dieAtStep, replaceEnvironment }, { handle, step }) => {
        replaceEnvironment({ fastPath: false });
        const channel = Channel.from(handle);
        dieAtStep(step);
        return channel.trySend(1);
      },
      { handle: channel.handle, step },
    ).result;
    expect(channel.trySend(2)).toBe(true);
    outcomes.push([channel.tryReceive(), channel.tryReceive()].join(''));
  }
  expect(outcomes.join(' ')).toMatch(/^(2 )+(12 )+12$/);
});

test.each([
  [() => new Channel({}), /capacity must be/],
  [() => new Channel({ capacity: 1, type: 'bytes' }), /maxBytes must be/],
  [() => new Channel({ capacity: 1, maxBytes: 4 }), /type must be bytes/],
  [() => new Channel({ capacity: 2 ** 20, type: 'bytes', maxBytes: 2 ** 20 }), /from 1 to 1024/],
  [() => new Channel({ capacity: 1 }).trySend('1'), /carries numbers, not a value of type string/],
  [() => new Channel({ capacity: 1, type: 'bytes', maxBytes: 2 }).trySend(new Uint8Array(3)), /at most 2 bytes, not 3/],
  [() => new Channel({ capacity: 1 }).receive(), /use receiveAsync/],
])('bad input is refused: %#', (action, message) => {
  expect(action).toThrow(message);
});

test.each([1, 3, 4])('a channel of %i keeps its order and its length, lap after lap', (capacity) => {
  const channel = new Channel({ capacity });
  const other = Channel.from(channel.handle);
  const model = [];
  const random = createRandom(capacity);
  for (let step = 0; step < 500; step++) {
    if (random.next() < 0.5) expect(other.tryReceive()).toBe(model.shift());
    else if (channel.trySend(step)) model.push(step);
    else expect(model.length).toBe(capacity);
    expect(channel.length).toBe(model.length);
  }
  channel.close();
  expect(other.length).toBe(model.length);
});

test.each([2 ** 31 - 16, -16])('the counters wrap, from position %i', (position) => {
  const channel = new Channel({ capacity: 3 });
  const { buffer, byteOffset } = channel.handle;
  // Both counters and each side's copy of the other's, as if very many messages had passed.
  for (const word of [6, 7, 32, 33]) new Int32Array(buffer, byteOffset)[word] = position;
  for (let lap = 0; lap < 3; lap++) {
    expect([1, 2, 3, 4].map((message) => channel.trySend(message))).toEqual([true, true, true, false]);
    expect([channel.tryReceive(), channel.trySend(4), channel.length]).toEqual([1, true, 3]);
    expect([2, 3, 4, 5].map(() => channel.tryReceive())).toEqual([2, 3, 4, undefined]);
  }
});

test('a message whose buffer grows while its sender waits is sent as long as it was', async () => {
  const channel = new Channel({ capacity: 2, type: 'bytes', maxBytes: 4 });
  for (const byte of [1, 2]) channel.trySend(Uint8Array.of(byte));
  const buffer = new SharedArrayBuffer(4, { maxByteLength: 12 });
  const sender = spawn(
    ({ Channel, reportWaiting }, { handle, buffer }) => {
      reportWaiting();
      Channel.from(handle).send(new Uint8Array(buffer));
    },
    { handle: channel.handle, buffer },
  );
  await sender.reached('waiting');
  buffer.grow(12);
  new Uint8Array(buffer).fill(3);
  channel.tryReceive();
  await sender.result;
  expect([channel.tryReceive(), channel.tryReceive()]).toEqual([Uint8Array.of(2), Uint8Array.of(3, 3, 3, 3)]);
});

test('a message that grows between its check and its copy is not sent, and spares the next slot', () => {
  const channel = new Channel({ capacity: 2, type: 'bytes', maxBytes: 4 });
  for (const byte of [1, 2]) channel.trySend(Uint8Array.of(byte));
  channel.tryReceive();
  const lengths = [4, 12];
  const grown = Object.defineProperty(new Uint8Array(12).fill(3), 'length', { get: () => lengths.shift() });
  expect(() => channel.trySend(grown)).toThrow(RangeError);
  expect([channel.tryReceive(), channel.tryReceive()]).toEqual([Uint8Array.of(2), undefined]);
});
