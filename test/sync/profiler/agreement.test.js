// Real threads on the real clock, which compete for their cores. Whatever the times, all parts of a profile must agree.
import { simulate } from 'chestlock';
import { renderProfile } from 'chestlock/report';
import { Mutex, RwLock } from 'chestlock/sync';
import { afterEach, expect, test } from 'vitest';
import { duration } from '../../../lib/report/duration.ts';
import { percent } from '../../../lib/report/text/findings.ts';
import { killAll, sharedWords, spawn, spawnMany } from '../fixtures/spawn.js';
import { start } from './planted.js';

afterEach(killAll);

const sum = (rows, of) => rows.reduce((total, row) => total + of(row), 0);
const waiting = (rows) => sum(rows, ({ waitMs }) => waitMs);
const overlapOf = (a, b) => Math.max(0, Math.min(a.endMs, b.endMs) - Math.max(a.startMs, b.startMs));
const expectSame = (a, b) => expect(a).toBeCloseTo(b, 3);

/** Keeps cores busy until the test ends. */
function addLoad() {
  const spin = ({ reach }) => {
    for (reach('spinning'); ; );
  };
  return Promise.all([spawn(spin), spawn(spin)].map((worker) => worker.reached('spinning')));
}

function expectTablesToAddUp(profile) {
  const { locks, threads, blame, events, holderSites, waiterSites } = profile;
  expectSame(waiting(threads), waiting(locks));
  for (const lock of locks) {
    const own = (rows) => rows.filter((row) => row.lock === lock.id);
    const lengthOf = (kind) => sum(own(events), (event) => (event.kind === kind ? event.endMs - event.startMs : 0));
    expectSame(lengthOf('wait'), lock.waitMs);
    if (!profile.holdsAreSampled) expectSame(lengthOf('hold'), lock.holdMs);
    expectSame(waiting(own(waiterSites)), lock.waitMs);
    expectSame(waiting(own(holderSites)), waiting(own(blame)));
    expect(waiting(own(blame)) + lock.handOverMs + lock.eventLoopMs).toBeLessThan(lock.waitMs + 1e-3);
  }
  for (const { threadId, causedWaitMs } of threads) {
    expectSame(waiting(blame.filter(({ holder, waiter }) => holder === threadId && waiter !== threadId)), causedWaitMs);
  }
}

function expectTimelineToShowTheBlame({ locks, blame, events }) {
  // The two sides of an RwLock keep each other out.
  const names = new Map(locks.map(({ id, name }) => [id, name.replace(/ \((read|write)\)$/, '')]));
  for (const { lock, holder, waiter, waitMs } of blame) {
    const waits = events.filter((each) => each.kind === 'wait' && each.lock === lock && each.threadId === waiter);
    const bars = events.filter(
      (each) => each.kind === 'hold' && each.threadId === holder && names.get(each.lock) === names.get(lock),
    );
    const shareOf = ({ holders }) => holders.find(({ threadId }) => threadId === holder)?.ms ?? 0;
    expectSame(sum(waits, shareOf), waitMs);
    for (const wait of waits) expect(sum(bars, (bar) => overlapOf(bar, wait))).toBeGreaterThan(shareOf(wait) - 1e-3);
  }
}

function expectSentenceToFollowTheTables(profile) {
  const sentence = renderProfile(profile).split('\n').at(-1);
  const [worst] = profile.locks;
  if (worst.waitMs > 0) expect(sentence).toContain(`"${worst.name}"`);
  if (sentence.startsWith('The bottleneck')) expect(sentence).toContain(`waited ${duration(worst.waitMs)} for`);
  if (!sentence.includes(' held it for ')) return;
  const causedBy = ({ threadId }) =>
    waiting(profile.blame.filter(({ lock, holder }) => lock === worst.id && holder === threadId));
  const [holder] = profile.threads.toSorted((a, b) => causedBy(b) - causedBy(a));
  expect(sentence).toContain(`${holder.name} held it for ${percent(causedBy(holder) / worst.waitMs)} of that`);
}

function expectAgreement(profile) {
  expect(profile.droppedEvents).toBe(0);
  expect(waiting(profile.blame)).toBeGreaterThan(0);
  expectTablesToAddUp(profile);
  expectTimelineToShowTheBlame(profile);
  expectSentenceToFollowTheTables(profile);
}

test('in a crowded game', async () => {
  await addLoad();
  const players = Array.from({ length: 6 }, (_, index) => ({ name: `Robot${index}` }));
  const { profile } = await simulate({ players, moves: 20, holdMs: 2, profile: true });
  expectAgreement(profile);
});

test('with mutexes, an RwLock and lockAll, blocking and async', async () => {
  await addLoad();
  const handles = [new Mutex({ name: 'a' }), new Mutex({ name: 'b' }), new RwLock({ name: 'rw' })].map(
    (lock) => lock.handle,
  );
  const job = async ({ Mutex, RwLock, lockAll, lockAllAsync }, { handles, words, index }) => {
    const [a, b, { read, write }] = [Mutex.from(handles[0]), Mutex.from(handles[1]), RwLock.from(handles[2])];
    const side = index < 2 ? write : read;
    for (Atomics.add(words, 0, 1); Atomics.load(words, 0) < 4; ) Atomics.wait(words, 1, 0, 1);
    for (let round = 0; round < 100; round++) {
      const locks = [[a], [side], [b, a], [a, side, b], [b]][(round + index) % 5];
      const guard = index % 2 === 0 ? lockAll(locks) : await lockAllAsync(locks);
      if (round % 7 === 0) Atomics.wait(words, 1, 0, 1);
      guard.release();
    }
  };
  const running = start();
  await spawnMany(4, job, { handles, words: sharedWords(2) });
  const profile = running.stop();
  expectAgreement(profile);
  const write = profile.locks.find(({ name }) => name === 'rw (write)');
  const writers = new Set(profile.events.filter(({ lock }) => lock === write.id).map(({ threadId }) => threadId));
  expect(writers.size).toBe(2);
});
