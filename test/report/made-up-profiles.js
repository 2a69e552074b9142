// Profiles made from events that a test chooses, for shapes and sizes that no real run gives on demand.
import { createRandom } from '../../dist/lib/random.js';

export const HOSTILE_NAME = '</script><img src=x onerror=alert(1)>';

export const hold = (threadId, lock, startMs, endMs) => ({ kind: 'hold', threadId, lock, startMs, endMs });
export const wait = (threadId, lock, startMs, endMs, holder) => ({
  kind: 'wait',
  threadId,
  lock,
  startMs,
  endMs,
  holder,
});

const length = ({ startMs, endMs }) => endMs - startMs;
const total = (events) => events.reduce((sum, event) => sum + length(event), 0);
const ofKind = (events, wanted) => events.filter(({ kind }) => kind === wanted);

function groups(events, keyOf) {
  const found = new Map();
  for (const event of events) {
    if (!found.has(keyOf(event))) found.set(keyOf(event), []);
    found.get(keyOf(event)).push(event);
  }
  return [...found];
}

function spread(events) {
  const sorted = Float64Array.from(events, length).sort();
  const at = (share) => sorted[Math.floor(share * (sorted.length - 1))] ?? 0;
  return { medianMs: at(0.5), p99Ms: at(0.99), longestMs: at(1) };
}

function usage(events) {
  const [waits, holds] = [ofKind(events, 'wait'), ofKind(events, 'hold')];
  const counts = { acquisitions: holds.length, contended: waits.length, gaveUp: 0 };
  return { ...counts, waitMs: total(waits), holdMs: total(holds), wait: spread(waits), hold: spread(holds) };
}

/** Thread n is called `Tn` and lock n `Ln`, unless `threadNames` or `lockNames` say otherwise. */
export function profileOf(events, { threadNames = {}, lockNames = {}, ...overrides } = {}) {
  const waits = ofKind(events, 'wait');
  const blamed = waits.filter(({ holder }) => holder !== undefined);
  const byWait = (a, b) => b.waitMs - a.waitMs;
  return {
    format: 1,
    elapsedMs: events.reduce((last, { endMs }) => Math.max(last, endMs), 0),
    locks: groups(events, ({ lock }) => lock)
      .map(([id, own]) => ({ id, name: lockNames[id] ?? `L${id}`, fairness: 1, ...usage(own) }))
      .sort(byWait),
    threads: groups(events, ({ threadId }) => threadId).map(([threadId, own]) => ({
      threadId,
      name: threadNames[threadId] ?? `T${threadId}`,
      causedWaitMs: total(blamed.filter((wait) => wait.holder === threadId && wait.threadId !== threadId)),
      ...usage(own),
    })),
    blame: groups(blamed, ({ lock, holder, threadId }) => `${lock} ${holder} ${threadId}`)
      .map(([, own]) => {
        const [{ lock, holder, threadId }] = own;
        return { lock, holder, waiter: threadId, waits: own.length, waitMs: total(own) };
      })
      .sort(byWait),
    waits: Array.from({ length: 40 }, (_, power) => 2 ** power / 1e6).map((belowMs) => ({
      belowMs,
      count: waits.filter((event) => length(event) < belowMs && length(event) >= belowMs / 2).length,
    })),
    events: events.toSorted((a, b) => a.startMs - b.startMs),
    droppedEvents: 0,
    droppedDetails: 0,
    untrackedAcquisitions: 0,
    droppedThreads: 0,
    holdsAreSampled: false,
    ...overrides,
  };
}

/** At least `count` events of threads that queue in order for locks, the first locks being the most wanted. */
export function queueingEvents({ count, threads, locks, holdMs = 0.01, thinkMs = 0.02, seed = 1 }) {
  const random = createRandom(seed, 0);
  const about = (meanMs) => -meanMs * Math.log((random.int(1e6) + 1) / (1e6 + 1)) + 1e-5;
  const readyMs = Array.from({ length: threads }, () => about(thinkMs));
  const lastHolds = new Map();
  const events = [];
  while (events.length < count) {
    const askedMs = Math.min(...readyMs);
    const thread = readyMs.indexOf(askedMs);
    const lock = random.int(random.int(locks) + 1);
    const before = lastHolds.get(lock);
    const startMs = before?.endMs > askedMs ? before.endMs + about(holdMs / 5) : askedMs;
    if (startMs > askedMs) events.push(wait(thread, lock, askedMs, startMs, before.threadId));
    lastHolds.set(lock, hold(thread, lock, startMs, startMs + about(holdMs)));
    events.push(lastHolds.get(lock));
    readyMs[thread] = events.at(-1).endMs + about(thinkMs);
  }
  return events;
}

/** `result`, with a made-up profile in which lock n guards the chest of its world's nth place. */
export function withProfile(result, events) {
  const profile = profileOf(events);
  const { places } = result.world;
  const locks = profile.locks.map((lock) => ({ ...lock, name: places[lock.id].name, place: places[lock.id].id }));
  return { ...result, profile: { ...profile, locks } };
}
