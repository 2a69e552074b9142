import { reach } from '../../../explore/index.js';
import { callOnce, defineChecks, occupy, type Shared, words } from './checks.js';

interface Answer {
  dine(shared: Shared, seat: number, eat: () => void): void;
}

/** With fewer than four, no two could eat at once, and one lock would be a right answer. */
const DINERS = ['Stoic', 'Sceptic', 'Marrow', 'Quill'];
const OPPOSITES = ['seats 0 and 2 eating at once', 'seats 1 and 3 eating at once'];

/** A trial's size is how often each seat eats. */
export const philosophers = defineChecks<Answer, number[]>()({
  exports: ['setup', 'dine'],
  trials: [
    { title: 'four diners', size: [1, 1, 1, 1], maxPreemptions: 1, mustReach: OPPOSITES },
    { title: 'two neighbours', size: [1, 0, 0, 1], maxPreemptions: 2 },
    { title: 'second helpings', size: [2, 2, 2, 2] },
  ],
  setupArguments: () => [DINERS.length],
  world: () => ({ forksInUse: words(1) }),
  threads: DINERS,
  play({ answer, shared, world, size, fail }, seat) {
    const forks = (1 << seat) | (1 << ((seat + 1) % DINERS.length));
    const clash = (taken: number): never => fail(`two neighbours are eating with fork ${31 - Math.clz32(taken)}`);
    const eat = (): void => {
      if (occupy(world.forksInUse, forks, clash) !== 0) reach(OPPOSITES[seat % 2] as string);
    };
    for (let meal = 0; meal < (size[seat] ?? 0); meal++) {
      callOnce(fail, 'eat', eat, (callback) => answer.dine(shared, seat, callback));
    }
  },
});
