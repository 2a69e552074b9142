import { expect, onTestFinished, test, vi } from 'vitest';
import { Board } from '../../../lib/game/players/board.ts';
import { MoveMonitor } from '../../../lib/game/scheduler/move-monitor.ts';

/** `Activity.asking`, which the build leaves out. */
const ASKING = 3;

/** A group that has begun a move, under a limit of 1,000 ms. */
function watchOneGroup() {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const board = new Board({ buffer: new SharedArrayBuffer(Board.bytesFor(1, 1)), groups: 1, players: 1 });
  const overran = vi.fn();
  const monitor = new MoveMonitor(board, 1000, { overran });
  monitor.watch(0);
  const group = board.group(0);
  group.begin(0);
  return { monitor, group, overran };
}

test('the time that a module took to load does not count as a move once it has loaded', () => {
  const { group, overran } = watchOneGroup();
  group.isLoading = true;
  vi.advanceTimersByTime(5000);
  group.isLoading = false;
  vi.advanceTimersByTime(900);
  expect(overran).not.toHaveBeenCalled();
  vi.advanceTimersByTime(300);
  expect(overran).toHaveBeenCalledWith(0, 0);
});

test('a question is untimed for as long as it is open, and no longer', async () => {
  const { monitor, group, overran } = watchOneGroup();
  group.activity = ASKING;
  let answer;
  const question = monitor.pauseUntil(0, new Promise((resolve) => (answer = resolve)));
  vi.advanceTimersByTime(5000);
  answer('yes');
  expect(await question).toBe('yes');
  vi.advanceTimersByTime(900);
  expect(overran).not.toHaveBeenCalled();
  vi.advanceTimersByTime(300);
  expect(overran).toHaveBeenCalledWith(0, 0);
});
