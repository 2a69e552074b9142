import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { Barrier } from 'chestlock/sync';
import { Piscina } from 'piscina';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { holdRules } from './fixtures/hold-rules.js';
import { fixture, market, run, stock } from './market.js';

const CLEAN = { ok: true, problems: [] };

function start(world, lines, more = {}) {
  const gate = new Int32Array(new SharedArrayBuffer(12));
  const worker = new Worker(fixture('user-worker.js'), { workerData: { handle: world.handle, gate, lines, ...more } });
  onTestFinished(() => worker.terminate());
  return {
    worker,
    outcomes: once(worker, 'message').then(([outcomes]) => outcomes),
    paused: () => Atomics.waitAsync(gate, 0, 0).value,
    resume() {
      Atomics.store(gate, 1, 1);
      Atomics.notify(gate, 1);
    },
  };
}

function stockedMarket(lock) {
  const world = market({ rules: holdRules(), lock });
  stock(world, 200);
  return world;
}

test('a busy lock is a refusal on the main thread, and a wait in a worker', async () => {
  const world = stockedMarket();
  const holder = start(world, ['Ada tip Sam']);
  await holder.paused();
  const waiter = start(world, ['Sam money']);
  expect(world.execute('Sam money')).toEqual({ ok: false, reason: 'person Sam is busy' });
  // This one has taken the place's lock by the time it is refused, and must give it back.
  expect(world.execute('Ada pickup')).toEqual({ ok: false, reason: 'person Ada is busy' });
  expect(await start(world, ['Mel pickup']).outcomes).toEqual([{ ok: true, lines: [] }]);
  expect(() => world.audit()).toThrow(expect.objectContaining({ code: 'ERR_WORLD_BUSY' }));
  holder.resume();
  expect(await waiter.outcomes).toEqual([{ ok: true, lines: ['130'] }]);
  expect(world.audit()).toEqual(CLEAN);
});

test('a bulk move that main has to give up half way is undone', async () => {
  const world = stockedMarket();
  const holder = start(world, ['create location town Camp'], { pauseBefore: 'publish' });
  await holder.paused();
  expect(world.execute('Ada pickup')).toEqual({ ok: false, reason: 'the registry is busy' });
  expect(run(world, 'Ada inventory')).toEqual(['empty']);
  await holder.worker.terminate();
  expect(world.audit()).toEqual(CLEAN);
});

describe('a worker that is terminated', () => {
  test.each([
    ['adaptive', 'Ada tip Sam', undefined, 'Sam money'],
    ['fair', 'Ada hoard', undefined, 'Ada money'],
    ['global', 'Ada hoard', undefined, 'Mel money'],
    ['spin', 'create item iron Bar Port', 'commit', 'Mel drop'],
  ])('under %s locks in "%s" is undone by the next waiter', async (lock, line, pauseBefore, next) => {
    const world = stockedMarket(lock);
    const before = world.snapshot();
    const victim = start(world, [line], { pauseBefore });
    await victim.paused();
    const waiter = start(world, [next]);
    await victim.worker.terminate();
    expect(await waiter.outcomes).toEqual([{ ok: true, lines: next.endsWith('money') ? ['100'] : [] }]);
    expect(world.snapshot()).toEqual(before);
    expect(world.audit()).toEqual(CLEAN);
  });

  test.each([
    ['create traveller Bo Port', 'create traveller Cy Pit', 'Bo money'],
    ['create location town Camp', 'create location mine Shaft', 'Ada travel Camp'],
  ])('in "%s" leaves neither the record nor its name', async (line, another, use) => {
    const world = stockedMarket();
    const before = world.snapshot();
    const victim = start(world, [line], { pauseBefore: 'publish' });
    await victim.paused();
    expect(world.execute(use).ok).toBe(false);
    await victim.worker.terminate();
    expect(world.snapshot()).toEqual(before);
    run(world, another);
    expect(world.execute(use).ok).toBe(false);
    run(world, line, use);
    expect(world.audit()).toEqual(CLEAN);
  });

  test('at any moment leaves every command whole or undone', async () => {
    const world = stockedMarket();
    run(world, 'create item weapon Axe Port');
    const names = world.snapshot().places[0].items.map(({ name }) => name);
    const rounds = [
      ['Ada pickup', 'Ada drop'],
      ['Mel pickup', 'Mel sell Axe Sam', 'Mel buy Axe Sam', 'Mel drop', 'Sam drop'],
    ];
    for (let round = 0; round < 5; round++) {
      const victims = rounds.map((lines) => start(world, lines, { forever: true }));
      await Promise.all(victims.map(({ outcomes }) => outcomes));
      await Promise.all(victims.map(({ worker }) => worker.terminate()));
      expect(world.audit()).toEqual(CLEAN);
      const { places, people } = world.snapshot();
      const lists = [places[0], ...people].map(({ items }) => items.map(({ name }) => name));
      expect(lists.flat().sort()).toEqual(names.toSorted());
      expect(lists.map((list) => list.filter((name) => name !== 'Axe').length)).toContain(200);
    }
  });
});

describe('eight threads of a piscina pool', () => {
  const threads = 8;
  const pool = new Piscina({ filename: fixture('shuttle-task.js').href, minThreads: threads, maxThreads: threads });
  afterAll(() => pool.destroy());

  // Every thread acts for both shops, so the same two locks are asked for in both orders all the time.
  const lines = ['Sam buy axe Mel', 'Mel sell axe Sam', 'Mel buy axe Sam', 'Sam sell axe Mel'];
  const gainsOfSam = [-10, -5, 10, 5];
  const axesOfSam = [1, 1, -1, -1];

  test.each([
    ['adaptive', 1_000_000],
    ['fair', 8000],
    ['global', 40_000],
  ])('under %s locks make %i trades between two shops, and lose no item or coin', async (lock, trades) => {
    const world = market({ lock });
    for (const shop of ['Sam', 'Mel']) run(world, ...Array(10).fill('create item weapon axe Port'), `${shop} pickup`);
    const task = {
      handle: world.handle,
      start: new Barrier({ parties: threads }).handle,
      lines,
      wanted: trades / threads,
    };
    const counts = await Promise.all(Array.from({ length: threads }, () => pool.run(task)));
    const total = (weights) => counts.flat().reduce((sum, count, at) => sum + count * weights[at % lines.length], 0);

    expect(total([1, 1, 1, 1])).toBe(trades);
    const [, sam, mel] = world.snapshot().people;
    expect([sam.money, mel.money]).toEqual([100 + total(gainsOfSam), 100 - total(gainsOfSam)]);
    expect([sam.items.length, mel.items.length]).toEqual([10 + total(axesOfSam), 10 - total(axesOfSam)]);
    expect(world.audit()).toEqual(CLEAN);
  });
});
