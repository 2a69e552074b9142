import { PassThrough } from 'node:stream';
import { expect, test } from 'vitest';
import { cell, crowd, gamesOnOnePool, recorder, robot, sharedWords, signalled } from '../../games.js';

const play = gamesOnOnePool();
const me = { name: 'Me', strategy: 'human' };

/** Resolves once an output has shown this. */
function shown(output, pattern) {
  return new Promise((resolve) => output.on('text', () => pattern.test(output.text) && resolve()));
}

function raise(words, index) {
  Atomics.store(words, index, 1);
  Atomics.notify(words, index);
}

test.each(['adaptive', 'fair', 'global', new URL('../../../examples/locks/three-state.js', import.meta.url)])(
  'narration names everybody who had the chest during a wait, and nobody else: %s',
  async (lock) => {
    // Each opens the chest once, and keeps it until the rest wait for it, and then for long enough to be told.
    const strategy = robot((turn) => {
      turn.withChest(() => {
        const position = Atomics.add(turn.data, 0, 1);
        const waiting = () => [0, 1, 2].filter((group) => turn.board.group(group).awaitedLock >= 0).length;
        while (waiting() < 2 - position) Atomics.wait(turn.data, 1, 0, 1);
        Atomics.wait(turn.data, 1, 0, 2);
        turn.say(`turn ${position} ${turn.name}`);
      });
    });
    const players = crowd(3, strategy, sharedWords());
    const { said } = await play({ world: cell(), players, moves: 1, narrate: true, lock });
    const order = [0, 1, 2].map((turn) => new RegExp(`turn ${turn} (P\\d)`).exec(said)[1]);
    expect(said).toContain(`${order[0]} stayed at cell.`);
    expect(said).toMatch(new RegExp(`^${order[1]} waited [\\d,]+ ms for ${order[0]} and stayed`, 'm'));
    expect(said).toMatch(new RegExp(`^${order[2]} waited [\\d,]+ ms for ${order[0]} and ${order[1]} and stayed`, 'm'));
  },
);

test('a waiting human is told for whom', async () => {
  const words = sharedWords();
  // It takes the chest while the human chooses an exit, and keeps it until they have begun to wait.
  const hog = robot((turn) => {
    Atomics.wait(turn.data, 0, 0);
    turn.withChest(() => {
      Atomics.store(turn.data, 1, 1);
      Atomics.notify(turn.data, 1);
      // Their first try at the chest shows as a wait too, so look only once that has failed.
      Atomics.wait(turn.data, 3, 0);
      while (turn.board.group(1).awaitedLock < 0) Atomics.wait(turn.data, 2, 0, 1);
      Atomics.wait(turn.data, 2, 0, 2);
    });
    turn.quit();
  });
  const world = { places: [{ id: 'cell', exits: ['IN', 'OUT'].map((verb) => ({ verb, to: 'cell' })) }] };
  const [input, output] = [new PassThrough(), recorder()];
  shown(output, /choose 1-2: /).then(() => raise(words, 0));
  shown(output, /You wait\.\.\./).then(() => raise(words, 3));
  signalled(words, 1).then(() => input.end('1\n1\n'));
  const players = [me, { name: 'Hog', strategy: hog, data: words }];
  const { said } = await play({ world, players, moves: 2, input, output });
  expect(said).toMatch(/^Hog has the chest open\. You wait\.\.\.\nYou waited [\d,]+ ms for Hog\.$/m);
});

test.each([
  ['a few moves', 5, 5],
  ['more than the backlog holds', 2000, 100],
])('robots play on while a human thinks, and tell their moves afterwards, in order: %s', async (_, moves, early) => {
  const words = sharedWords();
  words[2] = early;
  const talker = robot(
    (turn, state) => {
      Atomics.wait(turn.data, 0, 0);
      turn.say(`Move ${++state.moves}, ${'and so on '.repeat(5)}`);
      if (state.moves !== turn.data[2]) return;
      Atomics.store(turn.data, 1, 1);
      Atomics.notify(turn.data, 1);
    },
    () => ({ moves: 0 }),
  );
  const [input, output] = [new PassThrough(), recorder()];
  shown(output, /choose 1-2: /).then(() => raise(words, 0));
  signalled(words, 1).then(() => input.end('q\n'));
  const players = [me, { name: 'Bo', strategy: talker, data: words }];
  const { said } = await play({ world: cell([{ name: 'ruby' }]), players, moves, narrate: true, input, output });
  const [before, after] = said.split('Me leaves the hunt.\n');
  expect(before).not.toMatch(/Move|Bo/);
  const expected = Array.from({ length: moves }, (_, move) => [`Move ${move + 1}`, 'Bo stayed at cell.']);
  expect(after.match(/^(Move \d+|Bo .*)/gm)).toEqual(expected.flat());
});

test('a line that is said just as the terminal is let go is shown at once', async () => {
  const words = sharedWords();
  // It stops after its last look at the backlog, at the `notify` that ends the reading, until the other has spoken.
  const holder = robot((turn) => {
    Atomics.wait(turn.data, 0, 0);
    const { notify } = Atomics;
    turn.withTerminal(() => {
      Atomics.notify = (...call) => {
        Atomics.notify = notify;
        Atomics.store(turn.data, 1, 1);
        Atomics.notify(turn.data, 1);
        Atomics.wait(turn.data, 2, 0);
        return notify(...call);
      };
    });
  });
  // The end of the game would show the line too, so it waits until the line is shown.
  const talker = robot((turn) => {
    Atomics.wait(turn.data, 1, 0);
    turn.say('Just too late.');
    Atomics.store(turn.data, 2, 1);
    Atomics.notify(turn.data, 2);
    Atomics.wait(turn.data, 3, 0);
  });
  const [input, output] = [new PassThrough().end('q\n'), recorder()];
  shown(output, /Me leaves the hunt/).then(() => raise(words, 0));
  shown(output, /Just too late/).then(() => raise(words, 3));
  const players = [me, { name: 'Ada', strategy: holder, data: words }, { name: 'Bo', strategy: talker, data: words }];
  const { said, of } = await play({ world: cell([{ name: 'ruby' }]), players, moves: 1, input, output });
  expect(said).toContain('Just too late.\n');
  expect(of('Bo').status).toBe('finished');
});
