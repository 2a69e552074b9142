import { describeValue } from '../../../errors.js';
import { reach } from '../../../explore/index.js';
import { defineChecks, occupy, PEOPLE, type Shared, words } from './checks.js';

interface Answer {
  keyFor(shared: Shared, door: number, cutKey: () => number): unknown;
}

const DOORS = 2;
const BOTH_CUT = 'the keys of two doors being cut at once';

/** A trial's size is the doors that each person asks about. */
export const once = defineChecks<Answer, number[][]>()({
  exports: ['setup', 'keyFor'],
  trials: [
    { title: 'three people at one door', size: [[1], [1], [1]], maxPreemptions: 2 },
    {
      title: 'two people at two doors',
      size: [
        [0, 1],
        [1, 0],
      ],
      maxPreemptions: 1,
      mustReach: [BOTH_CUT],
    },
    {
      title: 'everybody comes back',
      size: [
        [0, 1, 0],
        [1, 0, 1],
        [0, 0, 1],
      ],
    },
  ],
  setupArguments: () => [DOORS],
  world: () => ({ keys: words(DOORS), beingCut: words(1) }),
  threads: PEOPLE,
  play({ answer, shared, world: { keys, beingCut }, size, fail }, me) {
    for (const door of size[me] ?? []) {
      const twice = (): never => fail(`the key of door ${door} was cut twice`);
      const cutKey = (): number => {
        // It depends on who cuts it, so that it can't be known without asking.
        const key = 100 + 10 * me + door;
        const record = (): void => void (Atomics.exchange(keys, door, key) !== 0 && twice());
        if (occupy(beingCut, 1 << door, twice, record) !== 0) reach(BOTH_CUT);
        return key;
      };
      const given = answer.keyFor(shared, door, cutKey);
      const key = Atomics.load(keys, door);
      if (key === 0) fail(`keyFor() returned before the key of door ${door} was cut`);
      if (given !== key) fail(`the key of door ${door} is ${key}, but keyFor() returned ${describeValue(given)}`);
    }
  },
});
