import { reach } from '../../../explore/index.js';
import { callOnce, defineChecks, PEOPLE, type Shared, words } from './checks.js';

type Visit = (shared: Shared, use: () => void) => void;
type Role = 'read' | 'write';

/** What each adds to the count of those inside. There are fewer readers than one writer counts for. */
const WEIGHT = { read: 1, write: 100 };
const CALLBACK = { read: 'lookAtChart', write: 'redrawChart' };
const TOGETHER = 'two readers looking at the chart at once';

/** A trial's size is each person's visits. */
export const readingRoom = defineChecks<Record<Role, Visit>, Role[][]>()({
  exports: ['setup', 'read', 'write'],
  ruledOut: ['RwLock'],
  trials: [
    {
      title: 'two readers and a writer',
      size: [['read'], ['read'], ['write']],
      maxPreemptions: 2,
      mustReach: [TOGETHER],
    },
    { title: 'a reader and two writers', size: [['read'], ['write'], ['write']], maxPreemptions: 1 },
    {
      title: 'everybody comes back',
      size: [
        ['read', 'write', 'read'],
        ['write', 'read', 'read'],
        ['read', 'read', 'write'],
      ],
    },
  ],
  world: () => ({ inside: words(1) }),
  threads: PEOPLE,
  play({ answer, shared, world: { inside }, size, fail }, me) {
    for (const role of size[me] ?? []) {
      const use = (): void => {
        const others = Atomics.add(inside, 0, WEIGHT[role]);
        if (others >= WEIGHT.write) fail(`a ${role === 'read' ? 'reader' : 'writer'} came in while a writer was there`);
        if (others > 0 && role === 'write') fail('a writer came in while a reader was there');
        if (others > 0) reach(TOGETHER);
        Atomics.sub(inside, 0, WEIGHT[role]);
      };
      callOnce(fail, CALLBACK[role], use, (callback) => answer[role](shared, callback));
    }
  },
});
