import { reach } from '../../../explore/index.js';
import { callOnce, defineChecks, type Shared, words } from './checks.js';

type Part = (shared: Shared, turnKey: () => void, pushDoor: () => void) => void;

const NAMES = ['Marrow', 'Quill'];
const BOTH_TURN = 'both turning their keys at once';
const BOTH_PUSH = 'both pushing the door at once';

const enum Stage {
  arriving,
  turning,
  turned,
  pushing,
  pushed,
}

export const rendezvous = defineChecks<{ marrow: Part; quill: Part }>()({
  exports: ['setup', 'marrow', 'quill'],
  trials: [{ title: 'two keys, one door', size: undefined, maxPreemptions: 3, mustReach: [BOTH_TURN, BOTH_PUSH] }],
  world: () => ({ stage: words(2) }),
  threads: NAMES,
  play({ answer, shared, world: { stage }, fail }, me) {
    const other = 1 - me;
    let hasTurned = false;
    const turnKey = (): void => {
      Atomics.store(stage, me, Stage.turning);
      if (Atomics.load(stage, other) === Stage.turning) reach(BOTH_TURN);
      Atomics.store(stage, me, Stage.turned);
      hasTurned = true;
    };
    const pushDoor = (): void => {
      if (!hasTurned) fail(`${NAMES[me]} pushed the door before turning their own key`);
      const theirs = Atomics.load(stage, other);
      if (theirs < Stage.turned) fail(`${NAMES[me]} pushed the door before ${NAMES[other]} had turned the other key`);
      if (theirs === Stage.pushing) reach(BOTH_PUSH);
      Atomics.store(stage, me, Stage.pushing);
      Atomics.store(stage, me, Stage.pushed);
    };
    const part = me === 0 ? answer.marrow : answer.quill;
    callOnce(fail, 'pushDoor', pushDoor, (push) =>
      callOnce(fail, 'turnKey', turnKey, (turn) => part(shared, turn, push)),
    );
  },
});
