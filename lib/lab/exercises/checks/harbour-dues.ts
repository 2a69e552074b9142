import { reach } from '../../../explore/index.js';
import { callOnce, defineChecks, occupy, PEOPLE, type Shared, words } from './checks.js';

interface Answer {
  pay(shared: Shared, chest: number, putCoinsIn: () => void): void;
}

const CHESTS = 2;
const BOTH_OPEN = 'two people paying into different chests at once';

/** A trial's size is the chests that each person pays into. */
export const harbourDues = defineChecks<Answer, number[][]>()({
  exports: ['setup', 'pay'],
  trials: [
    { title: 'three people at two chests', size: [[0], [0, 1], [1]], maxPreemptions: 2, mustReach: [BOTH_OPEN] },
    { title: 'three people at one chest', size: [[1], [1], [1]], maxPreemptions: 1 },
    {
      title: 'a busy day',
      size: [
        [0, 0, 1],
        [0, 1, 0],
        [1, 0, 0],
      ],
    },
  ],
  setupArguments: () => [CHESTS],
  world: () => ({ openChests: words(1) }),
  threads: PEOPLE,
  play({ answer, shared, world, size, fail }, me) {
    for (const chest of size[me] ?? []) {
      const putCoinsIn = (): void => {
        const clash = (): never => fail(`two people have their hands in chest ${chest} at once`);
        if (occupy(world.openChests, 1 << chest, clash) !== 0) reach(BOTH_OPEN);
      };
      callOnce(fail, 'putCoinsIn', putCoinsIn, (callback) => answer.pay(shared, chest, callback));
    }
  },
});
