import { expect, onTestFinished, test, vi } from 'vitest';
import { Board } from '../../dist/lib/players/board.js';
import { Watchdog } from '../../dist/lib/scheduler/watchdog.js';

/** `Activity.asking`, which the build leaves out. */
const ASKING = 3;

/** A seat that has begun a move, under a limit of 1,000 ms. */
function watchOneSeat() {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const board = new Board({ buffer: new SharedArrayBuffer(Board.bytesFor(1, 1)), seats: 1, players: 1 });
  const overran = vi.fn();
  const watchdog = new Watchdog(board, 1000, { overran });
  watchdog.watch(0);
  const seat = board.seat(0);
  seat.begin(0);
  return { watchdog, seat, overran };
}

test('the time that a module took to load does not count as a move once it has loaded', () => {
  const { seat, overran } = watchOneSeat();
  seat.isLoading = true;
  vi.advanceTimersByTime(5000);
  seat.isLoading = false;
  vi.advanceTimersByTime(900);
  expect(overran).not.toHaveBeenCalled();
  vi.advanceTimersByTime(300);
  expect(overran).toHaveBeenCalledWith(0, 0);
});

test('a question is excused for as long as it is open, and no longer', async () => {
  const { watchdog, seat, overran } = watchOneSeat();
  seat.activity = ASKING;
  let answer;
  const question = watchdog.excuse(0, new Promise((resolve) => (answer = resolve)));
  vi.advanceTimersByTime(5000);
  answer('yes');
  expect(await question).toBe('yes');
  vi.advanceTimersByTime(900);
  expect(overran).not.toHaveBeenCalled();
  vi.advanceTimersByTime(300);
  expect(overran).toHaveBeenCalledWith(0, 0);
});
