import { expect, onTestFinished, test } from 'vitest';
import { PooledThread } from '../../../lib/game/scheduler/pool/pooled-thread.ts';

/** From dist/workers/, where a thread's entries are. */
const ENTRY = '../../test/game/scheduler/fixtures/signal-when-answered';

async function warmThread() {
  const thread = new PooledThread({});
  onTestFinished(() => thread.close());
  const run = () => {
    const gate = new Int32Array(new SharedArrayBuffer(4));
    return { ...thread.run(ENTRY, gate), gate };
  };
  const first = run();
  expect(await first.ended).toMatchObject({ died: false });
  return { run, first };
}

test('a kill that crosses with the answer does not hit the next task', async () => {
  const { run } = await warmThread();
  const task = run();
  expect(Atomics.wait(task.gate, 0, 0, 30_000)).not.toBe('timed-out');
  task.kill();
  await task.ended;
  expect(await run().ended).toMatchObject({ died: false });
});

test('killing a task that has ended does nothing', async () => {
  const { run, first } = await warmThread();
  first.kill();
  expect(await run().ended).toEqual(await first.ended);
});

test('threads that are killed while they start are replaced', async () => {
  const { run } = await warmThread();
  for (let kills = 0; kills < 3; kills++) {
    const task = run();
    task.kill();
    await task.ended;
  }
  expect(await run().ended).toMatchObject({ died: false });
});
