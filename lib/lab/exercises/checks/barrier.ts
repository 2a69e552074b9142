import { defineChecks, PEOPLE, type Shared, words } from './checks.js';

interface Answer {
  waitForAll(shared: Shared, me: number): void;
}

export const barrier = defineChecks<Answer, { rowers: number; strokes: number }>()({
  exports: ['setup', 'waitForAll'],
  ruledOut: ['Barrier'],
  trials: [
    { title: 'three rowers, two strokes', size: { rowers: 3, strokes: 2 }, maxPreemptions: 1 },
    { title: 'two rowers, two strokes', size: { rowers: 2, strokes: 2 }, maxPreemptions: 2 },
    { title: 'three rowers, four strokes', size: { rowers: 3, strokes: 4 } },
  ],
  setupArguments: ({ rowers }) => [rowers],
  world: ({ strokes }) => ({ arrived: words(strokes) }),
  threads: PEOPLE,
  play({ answer, shared, world: { arrived }, size: { rowers, strokes }, fail }, me) {
    for (let stroke = 0; me < rowers && stroke < strokes; stroke++) {
      Atomics.add(arrived, stroke, 1);
      answer.waitForAll(shared, me);
      const count = Atomics.load(arrived, stroke);
      if (count < rowers)
        fail(`waitForAll() returned after stroke ${stroke + 1} when only ${count} of ${rowers} had made it`);
    }
  },
});
