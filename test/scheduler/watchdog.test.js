import { expect, onTestFinished, test, vi } from 'vitest';
import { Board } from '../../dist/lib/players/board.js';
import { Watchdog } from '../../dist/lib/scheduler/watchdog.js';

test('the time that a module took to load does not count as a move once it has loaded', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const board = new Board({ buffer: new SharedArrayBuffer(Board.bytesFor(1, 1)), seats: 1, players: 1 });
  const overran = vi.fn();
  new Watchdog(board, 1000, { overran }).watch(0);
  const seat = board.seat(0);
  seat.begin(0);
  seat.isLoading = true;
  vi.advanceTimersByTime(5000);
  seat.isLoading = false;
  vi.advanceTimersByTime(900);
  expect(overran).not.toHaveBeenCalled();
  vi.advanceTimersByTime(300);
  expect(overran).toHaveBeenCalledWith(0, 0);
});
