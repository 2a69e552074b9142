import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { explore as exploreAfresh } from 'chestlock/explore';
import { expect, test } from 'vitest';
import { BEHAVIOURS, behaviourExplorer } from './checks/behaviours.js';

const explore = behaviourExplorer();

test.each([
  ['lost update', {}],
  ['deadlock of named locks', {}],
  ['publishes too early', {}],
  ['trusts a long timeout', {}],
  ['trusts that time is left', {}],
  ['empty recovery', { maxKills: 1 }],
  ['spin for ever', { maxSpins: 10 }],
  ['polite livelock', { maxSteps: 100 }],
])('"%s" replays every time, from the string alone', async (name, options) => {
  const { failure } = await explore(name, options);
  expect(failure.replay).toMatch(/^v[12]_[\w-]{10,60}$/);
  for (let run = 0; run < 10; run++) {
    expect(await explore(name, { replay: failure.replay })).toMatchObject({ schedules: 1, failure });
  }
});

test('a failure replays in another process, which then exits by itself', async () => {
  const { failure } = await explore('deadlock of named locks');
  const options = JSON.stringify({ data: 'deadlock of named locks', replay: failure.replay });
  const script = `import { explore } from 'chestlock/explore';
    console.log(JSON.stringify(await explore(${JSON.stringify(BEHAVIOURS.href)}, ${options})));`;
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script]);
  expect(JSON.parse(stdout).failure).toEqual(failure);
});

test('a replay of the same operations passes once they no longer fail', async () => {
  const { failure } = await explore('lost update');
  const outcome = await explore('lost update, unchecked', { replay: failure.replay });
  expect(outcome).toMatchObject({ status: 'passed', schedules: 1, complete: false });
});

test('a string from another scenario is refused', async () => {
  const { replay } = (await explore('lost update')).failure;
  const twoThreads = new URL('../../examples/scenarios/lost-update.js', import.meta.url);
  await expect(exploreAfresh(BEHAVIOURS, { data: 'atomic add', replay })).rejects.toMatchObject({
    code: 'ERR_REPLAY_MISMATCH',
  });
  await expect(exploreAfresh(twoThreads, { replay })).rejects.toThrow('it is for 3 threads, and the scenario has 2');
});

test('a damaged string is refused', async () => {
  const { replay } = (await explore('lost update')).failure;
  const cut = Array.from(replay, (_, length) => replay.slice(0, length));
  const changed = Array.from(
    replay,
    (letter, at) => replay.slice(0, at) + (letter === 'x' ? 'y' : 'x') + replay.slice(at + 1),
  );
  for (const damaged of [...cut, ...changed, `${replay}A`, 7, null]) {
    await expect(exploreAfresh(BEHAVIOURS, { replay: damaged })).rejects.toMatchObject({ code: 'ERR_INVALID_REPLAY' });
  }
  await expect(exploreAfresh(BEHAVIOURS, { replay: replay.replace('v1', 'v3') })).rejects.toThrow('format v3');
});
