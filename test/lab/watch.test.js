import { expect, test } from 'vitest';
import { chestlock } from '../cli/chestlock.js';
import { serve } from './served.js';

const names = ({ holder, queue }) => [holder?.name, queue.map(({ name }) => name).sort()];

test.each([
  ['adaptive', 0],
  ['global', undefined],
])('a tab sees who holds and who queues for a chest and the terminal, beside a human: %s', async (lock, place) => {
  // Whoever gets the terminal sits at a prompt with the chest open, and the robots come back to it again and again.
  const flags = `--places 1 --slots 1 --human Ann --human Ben --robots 2 --moves 1000 --hold-ms 0 --think-ms 5 --lock ${lock}`;
  const { events, child, ended } = await serve(`play --watch ${flags} --json`);
  const spans = [];
  let frame;
  for await (const [name, data] of events()) {
    if (name === 'outline') expect(data.players).toEqual(['Ann', 'Ben', 'Robot1', 'Robot2']);
    if (name !== 'frame') continue;
    frame = data;
    spans.push(...frame.spans);
    const [terminal, chest] = frame.locks;
    if (terminal.queue.length === 1 && chest?.queue.length === 2 && chest.holder?.name === terminal.holder?.name) break;
  }
  const [terminal, chest] = frame.locks;
  const [thinker, other] = terminal.holder.name === 'Ann' ? ['Ann', 'Ben'] : ['Ben', 'Ann'];
  expect([names(terminal), names(chest), chest.place]).toEqual([
    [thinker, [other]],
    [thinker, ['Robot1', 'Robot2']],
    place,
  ]);
  expect(spans).toContainEqual(expect.objectContaining({ player: 2, kind: 'wait', lock: chest.name }));

  // That tab has closed. Another is told the past too, and the end.
  const frames = [];
  for await (const [name, data] of events()) {
    if (name === 'frame' && frames.push(data) === 1) child.kill('SIGINT');
  }
  expect(frames[0].spans).toContainEqual(expect.objectContaining({ kind: 'hold', isTerminal: true }));
  const { standings } = JSON.parse((await ended).stdout);
  expect(frames.at(-1).isOver).toBe(true);
  expect(frames.at(-1).players[2]).toMatchObject(
    (({ money, moves }) => ({ money, moves }))(standings.find(({ name }) => name === 'Robot1')),
  );
});

test('a watched game ends with no tab open, and has the result of one that is not watched', async () => {
  const play = async (more) => {
    const { stdout } = await chestlock(`play --robots 2 --moves 2000 --schedule turns --seed 5 --json${more}`);
    const { settings, world } = JSON.parse(stdout);
    return { settings, world };
  };
  expect(await play(' --watch')).toEqual(await play(''));
});
