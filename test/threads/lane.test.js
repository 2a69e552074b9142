import { expect, onTestFinished, test } from 'vitest';
import { Lane } from '../../dist/lib/threads/lane.js';

const ENTRY = '../../test/threads/fixtures/signal-when-answered';

async function warmLane() {
  const lane = new Lane({});
  onTestFinished(() => lane.close());
  const run = () => {
    const gate = new Int32Array(new SharedArrayBuffer(4));
    return { ...lane.run(ENTRY, gate), gate };
  };
  const first = run();
  await first.ended;
  return { run, first };
}

test('a kill that crosses with the answer does not hit the next task', async () => {
  const { run } = await warmLane();
  const task = run();
  Atomics.wait(task.gate, 0, 0);
  task.kill();
  await task.ended;
  expect(await run().ended).toMatchObject({ died: false });
});

test('killing a task that has ended does nothing', async () => {
  const { run, first } = await warmLane();
  first.kill();
  expect(await run().ended).toEqual(await first.ended);
});

test('threads that are killed while they start are replaced', async () => {
  const { run } = await warmLane();
  for (let kills = 0; kills < 3; kills++) {
    const task = run();
    task.kill();
    await task.ended;
  }
  expect(await run().ended).toMatchObject({ died: false });
});
