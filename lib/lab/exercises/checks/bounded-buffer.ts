import { describeValue } from '../../../errors.js';
import { reach } from '../../../explore/index.js';
import { type Context, defineChecks, PEOPLE, type Shared, words } from './checks.js';

interface Answer {
  put(shared: Shared, barrel: number): void;
  take(shared: Shared): unknown;
}

interface Size {
  readonly capacity: number;
  /** The barrels that each person puts, or how many they take. */
  readonly jobs: readonly (readonly number[] | number)[];
}

/** Sets of barrels are masks, in which a barrel's number is its bit. */
interface World {
  /** The barrels whose `put` has returned. */
  readonly stored: Int32Array;
  readonly takesBegun: Int32Array;
  readonly taken: Int32Array;
}

type Turn = Context<Answer, World, Size>;

const FULL = 'a full rack that nobody has come to take from';

const countOf = (barrels: number): number => barrels.toString(2).replaceAll('0', '').length;
const barrelsOf = ({ jobs }: Size): number[] => jobs.flatMap((job) => (typeof job === 'number' ? [] : job));

function put({ answer, shared, world, size: { capacity }, fail }: Turn, barrel: number): void {
  answer.put(shared, barrel);
  const stored = countOf(Atomics.or(world.stored, 0, 1 << barrel)) + 1;
  if (stored < capacity) return;
  // A take that has begun may have made room already.
  const begun = Atomics.load(world.takesBegun, 0);
  if (stored - begun > capacity) fail(`the rack has room for ${capacity}, and put() has stored ${stored - begun}`);
  if (begun === 0) reach(FULL);
}

function take({ answer, shared, world, size, fail }: Turn): void {
  Atomics.add(world.takesBegun, 0, 1);
  const barrel = answer.take(shared) as number;
  if (!barrelsOf(size).includes(barrel)) fail(`take() returned ${describeValue(barrel)}, which nobody has put`);
  const before = Atomics.or(world.taken, 0, 1 << barrel);
  if ((before & (1 << barrel)) !== 0) fail(`barrel ${barrel} was taken twice`);
  const ofItsPutter = size.jobs.find((job) => typeof job !== 'number' && job.includes(barrel)) as readonly number[];
  const older = ofItsPutter.slice(0, ofItsPutter.indexOf(barrel)).filter((each) => (before & (1 << each)) === 0);
  // Each other taker may have one in hand, and not yet have said so.
  const otherTakers = size.jobs.filter((job) => typeof job === 'number').length - 1;
  if (older.length > otherTakers) fail(`barrel ${barrel} was taken before barrel ${older[0]}, which was put first`);
}

/** The numbers are out of order, so that a `take` that only counts is caught. */
export const boundedBuffer = defineChecks<Answer, Size>()({
  exports: ['setup', 'put', 'take'],
  ruledOut: ['Channel'],
  trials: [
    {
      title: 'two put and one takes',
      size: { capacity: 2, jobs: [[5, 9, 2], 4, [7]] },
      maxPreemptions: 1,
      mustReach: [FULL],
    },
    { title: 'two take from a rack for one', size: { capacity: 1, jobs: [[8, 1, 6], 2, 1] }, maxPreemptions: 1 },
    { title: 'two put on a rack for one', size: { capacity: 1, jobs: [[6, 3], 3, [4]] }, maxPreemptions: 1 },
    { title: 'many barrels, and two who put', size: { capacity: 2, jobs: [[5, 9, 2], 6, [7, 1, 4]] } },
    { title: 'many barrels, and two who take', size: { capacity: 3, jobs: [[5, 9, 2, 7, 1, 4], 3, 3] } },
  ],
  setupArguments: ({ capacity }) => [capacity],
  world: (): World => ({ stored: words(1), takesBegun: words(1), taken: words(1) }),
  threads: PEOPLE,
  play(turn, me) {
    const job = turn.size.jobs[me] ?? [];
    if (typeof job !== 'number') for (const barrel of job) put(turn, barrel);
    else for (let count = 0; count < job; count++) take(turn);
  },
});
