import { type Context, callOnce, defineChecks, PEOPLE, type Shared, words } from './checks.js';

interface Answer {
  move(shared: Shared, chests: Int32Array, from: number, to: number, coins: number): void;
  audit(shared: Shared, chests: Int32Array, count: () => void): void;
}

interface World {
  readonly chests: Int32Array;
  /** Each person's `Progress` with their move. */
  readonly moved: Int32Array;
}

const enum Progress {
  none,
  begun,
  returned,
}

type Job = 'move' | 'audit';
type Turn = Context<Answer, World, Job[][]>;

const START = [100, 50, 20];
/** By person. They share a chest, and no two sets of them leave the same coins. */
const MOVES = [
  { from: 0, to: 1, coins: 30 },
  { from: 1, to: 2, coins: 7 },
] as const;

/** What the chests may hold: every move that has returned was made, and any other was made whole or not at all. */
function possibleContents(progress: readonly number[]): number[][] {
  let possible = [START];
  for (const [person, { from, to, coins }] of MOVES.entries()) {
    const made = possible.map((chests) =>
      chests.map((held, at) => held + (at === to ? coins : at === from ? -coins : 0)),
    );
    if (progress[person] === Progress.returned) possible = made;
    else if (progress[person] === Progress.begun) possible = [...possible, ...made];
  }
  return possible;
}

function count({ world, fail }: Turn): void {
  const found = START.map((_, at) => Atomics.load(world.chests, at)).join(', ');
  const progress = MOVES.map((_, person) => Atomics.load(world.moved, person));
  const possible = possibleContents(progress).map((chests) => chests.join(', '));
  if (!possible.includes(found)) fail(`the chests hold ${found}, and should hold ${possible.join(' or ')}`);
}

export const recovery = defineChecks<Answer, Job[][]>()({
  exports: ['setup', 'move', 'audit'],
  trials: [
    { title: 'one of three dies', size: [['move'], ['move'], ['audit']], maxPreemptions: 0, maxKills: 1 },
    {
      title: 'nobody dies',
      size: [
        ['move', 'audit'],
        ['move', 'audit'],
      ],
      maxPreemptions: 1,
    },
    { title: 'the rescuer dies too', size: [['move'], ['audit'], ['audit']], maxPreemptions: 0, maxKills: 2 },
    {
      title: 'deaths while others wait',
      size: [
        ['move', 'audit'],
        ['move', 'audit'],
        ['audit', 'audit'],
      ],
      maxKills: 2,
    },
  ],
  setupArguments: () => [START.length],
  world(): World {
    const chests = words(START.length);
    chests.set(START);
    return { chests, moved: words(MOVES.length) };
  },
  threads: PEOPLE,
  play(turn, me) {
    const { answer, shared, world, size, fail } = turn;
    for (const job of size[me] ?? []) {
      if (job === 'audit') {
        callOnce(
          fail,
          'count',
          () => count(turn),
          (callback) => answer.audit(shared, world.chests, callback),
        );
        continue;
      }
      const { from, to, coins } = MOVES[me as 0 | 1];
      Atomics.store(world.moved, me, Progress.begun);
      answer.move(shared, world.chests, from, to, coins);
      Atomics.store(world.moved, me, Progress.returned);
    }
  },
});
