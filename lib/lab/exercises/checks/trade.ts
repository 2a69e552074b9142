import { reach } from '../../../explore/index.js';
import { defineChecks, occupy, PEOPLE, type Shared, words } from './checks.js';

interface Answer {
  trade(shared: Shared, buyer: number, seller: number, canAfford: () => boolean, settle: () => void): void;
}

/** Each thread's trades. */
type Size = [buyer: number, seller: number][][];

const PURSES = 4;
const APART = 'two trades between different people being settled at once';

/** Everybody starts with one coin, which is the price of everything. */
export const trade = defineChecks<Answer, Size>()({
  exports: ['setup', 'trade'],
  trials: [
    {
      title: 'two people buy from each other',
      size: [[[0, 1]], [[1, 0]], [[2, 3]]],
      maxPreemptions: 1,
      mustReach: [APART],
    },
    {
      title: 'one coin is spent twice',
      size: [
        [[2, 0]],
        [
          [2, 3],
          [2, 1],
        ],
      ],
      maxPreemptions: 2,
    },
    { title: 'three trades in a circle', size: [[[1, 2]], [[2, 3]], [[3, 1]]], maxPreemptions: 1 },
    {
      title: 'a busy market',
      size: [
        [
          [0, 3],
          [1, 2],
          [0, 1],
        ],
        [
          [1, 3],
          [3, 0],
        ],
        [
          [2, 3],
          [3, 1],
        ],
      ],
    },
  ],
  setupArguments: () => [PURSES],
  world: () => ({ coins: words(PURSES).fill(1), openPurses: words(1) }),
  threads: PEOPLE,
  play({ answer, shared, world: { coins, openPurses }, size, fail }, me) {
    const clash = (purses: number): never =>
      fail(`the purse of person ${31 - Math.clz32(purses)} is in two trades at once`);
    for (const [buyer, seller] of size[me] ?? []) {
      let wasShort = false;
      let isSettled = false;
      const canAfford = (): boolean => {
        wasShort = Atomics.load(coins, buyer) < 1;
        return !wasShort;
      };
      const settle = (): void => {
        if (isSettled) fail('settle() was called twice');
        isSettled = true;
        const moveCoin = (): void => {
          if (Atomics.sub(coins, buyer, 1) < 1) fail(`person ${buyer} paid with a coin that they didn't have`);
          Atomics.add(coins, seller, 1);
        };
        if (occupy(openPurses, (1 << buyer) | (1 << seller), clash, moveCoin) !== 0) reach(APART);
      };
      answer.trade(shared, buyer, seller, canAfford, settle);
      if (!isSettled && !wasShort) fail('it returned without calling settle(), although canAfford() had not said no');
    }
  },
});
