// The listeners of a virtual port, beside those of a real one on the Node that runs the tests.
import { getEventListeners } from 'node:events';
import { explore } from 'chestlock/explore';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';

/** Enough rounds of the event loop for a message from the same thread to arrive. */
async function settle() {
  for (let round = 0; round < 3; round++) await new Promise(setImmediate);
}

/** Runs `program` on a channel of its own, and gives what it logged. */
async function logOf(program) {
  const { port1: sender, port2: port } = new MessageChannel();
  const words = [];
  await program({ sender, port, log: (word) => void words.push(word) });
  await settle();
  sender.close();
  return words.join(' ');
}

async function expectAsOnNode(program) {
  const real = await logOf(program);
  const logs = new Set();
  const outcome = await explore(async () => void logs.add(await logOf(program)), { search: 'exhaustive' });
  expect(outcome).toMatchObject({ status: 'passed', complete: true });
  expect([...logs]).toEqual([real]);
  return real;
}

const EDITS = {
  on: (port, listener) => port.on('message', listener),
  once: (port, listener) => port.once('message', listener),
  off: (port, listener) => port.off('message', listener),
  add: (port, listener) => port.addEventListener('message', listener),
  addCapturing: (port, listener) => port.addEventListener('message', listener, { capture: true }),
  removeAll: (port) => port.removeAllListeners('message'),
  assign: (port, listener) => Object.assign(port, { onmessage: listener }),
  assignNull: (port) => Object.assign(port, { onmessage: null }),
  stop: (_port, _listener, heard) => heard?.stopImmediatePropagation?.(),
  unref: (port) => port.unref(),
};
const LISTENERS = 3;
const edit = fc.tuple(fc.constantFrom(...Object.keys(EDITS)), fc.nat(LISTENERS - 1));

test('whatever adds and removes listeners, also while they run, they hear what they do on Node', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(edit, { minLength: 1, maxLength: 5 }),
      fc.array(fc.array(edit, { maxLength: 3 }), { minLength: LISTENERS, maxLength: LISTENERS }),
      async (firstEdits, listenersEdits) => {
        await expectAsOnNode(async ({ sender, port, log }) => {
          // Listeners that add each other again could go on for ever.
          let editsLeft = 20;
          const make = (edits, heard) => {
            for (const [name, listener] of edits) {
              try {
                if (editsLeft-- > 0) EDITS[name](port, listeners[listener], heard);
              } catch (error) {
                log(error.name);
              }
            }
          };
          const listeners = listenersEdits.map((edits, at) => (heard) => {
            log(`${at}:${heard.type ?? 'bare'}:${heard.data ?? heard}:${port.listenerCount('message')}`);
            make(edits, heard);
          });
          make(firstEdits);
          for (const message of ['first', 'second']) sender.postMessage(message);
          await settle();
          log(`ref:${port.hasRef()}`);
          port.on('message', (message) => log(`late:${message}`));
        });
      },
    ),
    { seed: 1, numRuns: 300 },
  ));

test.each([
  [
    'a handler that sets the next one keeps the message from it',
    ({ sender, port, log }) => {
      port.onmessage = () => Object.assign(port, { onmessage: () => log('next') });
      port.on('message', log);
      sender.postMessage('hello');
    },
    'hello',
  ],
  [
    'a port goes on delivering after removeAllListeners, so a message is lost',
    async ({ sender, port, log }) => {
      port.on('message', log).removeAllListeners('message');
      sender.postMessage('lost');
      await settle();
      port.on('message', log);
      sender.postMessage('heard');
    },
    'heard',
  ],
  [
    'a close listener is given the event',
    async ({ port, log }) => {
      const event = await new Promise((resolve) => port.close(resolve));
      log(`${event.type}:${event.target === port}`);
    },
    'close:true',
  ],
  [
    'an event carries the ports that came with it, and no other does',
    ({ sender, port, log }) => {
      port.onmessage = ({ data, ports }) => log(`${ports.length}:${ports[0] === data}`);
      const { port1: carried } = new MessageChannel();
      sender.postMessage(carried, [carried]);
      sender.postMessage('none');
    },
    '1:true 0:false',
  ],
  [
    'a signal removes a listener, also one that is an object',
    async ({ sender, port, log }) => {
      const controller = new AbortController();
      const handleEvent = ({ data }) => {
        log(data);
        controller.abort();
      };
      port.addEventListener('message', { handleEvent }, { signal: controller.signal });
      for (const message of ['first', 'second']) sender.postMessage(message);
    },
    'first',
  ],
  [
    'node:events sees the listeners',
    ({ port, log }) => log(getEventListeners(port.on('message', log), 'message').length),
    '1',
  ],
])('%s', async (_, program, expected) => {
  expect(await expectAsOnNode(program)).toBe(expected);
});

test.each([
  ['untouched', () => {}],
  ['spied on', () => vi.spyOn(process, 'nextTick')],
])('a listener that throws fails the schedule, with nextTick %s', async (_, prepare) => {
  prepare();
  onTestFinished(() => vi.restoreAllMocks());
  const { failure } = await explore(() =>
    logOf(({ sender, port }) => {
      port.on('message', () => {
        throw new Error('the chest is stuck');
      });
      sender.postMessage('open');
    }),
  );
  expect(failure).toMatchObject({ kind: 'assertion', message: expect.stringContaining('the chest is stuck') });
});
