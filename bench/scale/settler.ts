// The random robot, after a first move through the exit that its data names.

import { random } from '../../lib/game/internal.js';
import { defineStrategy } from '../../lib/index.js';

export default defineStrategy<{ hasLeft: boolean }, string>({
  setup: () => ({ hasLeft: false }),
  move(turn, state) {
    if (state.hasLeft) return random.move(turn, undefined);
    state.hasLeft = true;
    const outcome = turn.go(turn.data);
    if (!outcome.ok) throw new Error(outcome.reason);
    return undefined;
  },
});
