import { Barrier } from 'chestlock/sync';
import { afterEach, describe, expect, test } from 'vitest';
import { currentThread, hasEnded, LockTable, threadOf } from '../../dist/lib/sync/internal.js';
import { killAll, sharedWords, spawn, spawnMany } from './fixtures/spawn.js';

afterEach(killAll);

describe.each([
  ['adaptive', 'wasm'],
  ['fair', 'wasm'],
  ['spin', 'atomics'],
])('under %s on %s', (policy, backend) => {
  test('each lock guards its own counter', async () => {
    const counts = sharedWords(3);
    await spawnMany(
      3,
      ({ LockTable, Barrier, stopRechecks }, { handle, start, counts }) => {
        const table = LockTable.from(handle);
        stopRechecks();
        Barrier.from(start).wait();
        for (let round = 0; round < 6000; round++) {
          table.lock(round % 3);
          counts[round % 3]++;
          table.unlock(round % 3);
        }
      },
      { handle: LockTable.create(3, { policy, backend }).handle, start: new Barrier({ parties: 3 }).handle, counts },
    );
    expect([...counts]).toEqual([6000, 6000, 6000]);
  });

  test("a dead owner's locks stay shut until the callback frees them", async () => {
    const table = LockTable.create(3, { policy, backend });
    const owner = spawn(({ LockTable, reach, hang }, handle) => {
      const table = LockTable.from(handle);
      table.lock(0);
      table.lock(2);
      hang(reach('holding'));
    }, table.handle);
    const id = threadOf(owner.threadId);
    await owner.reached('holding');
    expect([hasEnded(id), table.lockFor(0, 0), table.lockFor(0, 2), table.tryLock(1)]).toEqual([
      false,
      false,
      false,
      true,
    ]);
    await owner.kill();
    const seen = [];
    table.onDeadOwner = (dead) => seen.push(dead) > 1 && table.releaseAllOf(dead);
    expect([hasEnded(id), table.tryLock(0), table.lockFor(0, 0), table.lockFor(0, 0)]).toEqual([
      true,
      false,
      false,
      true,
    ]);
    table.releaseAllOf(id);
    expect([seen, table.tryLock(2), table.tryLock(0), table.tryLock(1)]).toEqual([[id, id], true, false, false]);
  });
});

test('errors use the assigned names', () => {
  const table = LockTable.create(2, { policy: 'adaptive' });
  table.nameOf = (index) => `chest ${index}`;
  expect(() => table.unlock(1)).toThrow('cannot unlock "chest 1": it is not locked');
  table.lock(0);
  expect(() => table.lock(0)).toThrow('already holds "chest 0"');
  table.releaseAllOf(currentThread());
  expect(table.tryLock(0)).toBe(true);
});

test('disposed tables are reused, clean', () => {
  const offsets = new Set();
  for (let game = 0; game < 20; game++) {
    const table = LockTable.create(110_000, { policy: 'adaptive' });
    expect(table.tryLock(109_999)).toBe(true);
    offsets.add(table.handle.inHome && table.handle.byteOffset);
    table.dispose();
    table.dispose();
  }
  expect([...offsets]).toEqual([expect.any(Number)]);
});
