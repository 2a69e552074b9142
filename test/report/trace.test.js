import { InputError, simulate } from 'chestlock';
import { renderReport, renderTrace } from 'chestlock/report';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { HOSTILE_NAME, hold, profileOf, queueingEvents, wait } from './made-up-profiles.js';

const toNs = (microseconds) => Math.round(microseconds * 1000);

/** Reads a trace as a viewer does. In Perfetto, a flow's end belongs to the last slice begun on its track, even one that has ended. */
function read(source) {
  const { traceEvents, otherData } = JSON.parse(renderTrace(source));
  const phase = (wanted) => traceEvents.filter(({ ph }) => ph === wanted);
  const tracks = new Map(
    phase('M').flatMap(({ name, tid, args }) => (name === 'thread_name' ? [[tid, args.name]] : [])),
  );
  const slices = phase('X').map((event) => ({
    ...event,
    start: toNs(event.ts),
    end: toNs(event.ts) + toNs(event.dur),
  }));
  const bound = ({ tid, ts }) => {
    const slice = slices.findLast((each) => each.tid === tid && each.start <= toNs(ts));
    return `${tracks.get(tid)}: ${slice?.name}`;
  };
  const flows = phase('s').map((start) => [bound(start), bound(phase('f').find(({ id }) => id === start.id))]);
  return { phase, tracks, slices, flows, otherData };
}

test('a thread is a named track with its waits and holds, in microseconds', () => {
  const { tracks, slices } = read(profileOf([hold(0, 7, 1, 3), wait(5, 7, 2, 3.5, 0), hold(5, 7, 3.5, 4)]));
  expect(slices.map(({ tid, name, ts, dur, args }) => [tracks.get(tid), name, ts, dur, args.holder])).toEqual([
    ['T0', 'hold L7', 1000, 2000, undefined],
    ['T5', 'wait for L7', 2000, 1500, 'T0'],
    ['T5', 'hold L7', 3500, 500, undefined],
  ]);
  expect([...tracks.keys()]).not.toContain(0);
});

describe('hand-overs', () => {
  test('lead from the last holder, who need not be the one to blame', () => {
    const queue = [hold(1, 0, 0, 9), wait(2, 0, 1, 9, 1), hold(2, 0, 9, 10), wait(3, 0, 2, 11, 1), hold(3, 0, 11, 12)];
    expect(read(profileOf(queue)).flows).toEqual([
      ['T1: hold L0', 'T2: hold L0'],
      ['T2: hold L0', 'T3: hold L0'],
    ]);
  });

  test.each([
    ['has ended', hold(1, 1, 1, 2)],
    ['begins with it', hold(1, 1, 0, 2)],
  ])('start at the hold, not at a nested one that %s', (_, nested) => {
    const events = [hold(1, 0, 0, 5), nested, wait(2, 0, 1, 6, 1), hold(2, 0, 6, 9), hold(2, 2, 6, 7)];
    expect(read(profileOf(events)).flows).toEqual([['T1: hold L0', 'T2: hold L0']]);
  });

  test('lead to a hold that a waiter saw begin before its own wait had ended', () => {
    const events = [hold(1, 0, 0, 5), wait(2, 0, 1, 7, 1), { ...hold(2, 0, 6, 9), isEstimate: true }];
    expect(read(profileOf(events)).flows).toEqual([['T1: hold L0', 'T2 (overlapping): hold L0']]);
  });

  test('lead from a writer to each reader', () => {
    const events = [hold(1, 0, 0, 5), wait(2, 0, 1, 6, 1), hold(2, 0, 6, 9), wait(3, 0, 2, 7, 1), hold(3, 0, 7, 9)];
    expect(read(profileOf(events)).flows.map(([from]) => from)).toEqual(['T1: hold L0', 'T1: hold L0']);
  });

  test.each([
    ['a wait that timed out', [hold(1, 0, 0, 2), wait(2, 0, 1, 3, 1), hold(2, 0, 8, 9)]],
    ['a lock that was free', [hold(1, 0, 0, 2), hold(2, 0, 2, 3)]],
    ['a wait whose holder left no event', [hold(3, 0, 0, 1), wait(2, 0, 2, 3, 1), hold(2, 0, 3, 4)]],
    ['the release of another lock', [hold(1, 9, 0, 2), wait(2, 0, 1, 3), hold(2, 0, 3, 4)]],
  ])('are not made up for %s', (_, events) => {
    expect(read(profileOf(events)).flows).toEqual([]);
  });

  test('each wait in a queue has one, between holds of its lock', () => {
    const events = queueingEvents({ count: 600, threads: 5, locks: 3 });
    const { flows } = read(profileOf(events));
    expect(flows).toHaveLength(events.filter(({ kind }) => kind === 'wait').length);
    for (const [from, to] of flows) expect(from).toMatch(new RegExp(`: hold ${to.split(' ').at(-1)}$`));
  });
});

test('nested holds share a track, and hand-over-hand holds get a second one', () => {
  expect([...read(profileOf([hold(1, 0, 0, 9), hold(1, 1, 0, 3), hold(1, 2, 3, 9)])).tracks.values()]).toEqual(['T1']);
  const { tracks } = read(profileOf([hold(1, 0, 0, 2), hold(1, 1, 1, 4), hold(1, 2, 3, 6)]));
  expect([...tracks.values()]).toEqual(['T1', 'T1 (overlapping)']);
});

test('no slice runs into the next by a rounding error', () => {
  const { slices } = read(profileOf(queueingEvents({ count: 2000, threads: 3, locks: 1 })));
  const runsInto = (slice, next) => slice.tid === next?.tid && slice.ts + slice.dur > next.ts;
  expect(slices.filter((slice, at) => runsInto(slice, slices[at + 1]))).toEqual([]);
});

test('a crowd of async waits takes a few tracks, and the rest are async slices', () => {
  const { tracks, slices, phase } = read(profileOf(Array.from({ length: 1000 }, (_, at) => wait(0, 0, at, 1000 + at))));
  expect(tracks.size).toBe(4);
  expect(slices.length + new Set(phase('b').map(({ id }) => id)).size).toBe(1000);
  expect(phase('e').map(({ id, ts }) => [id, ts - 1e6])).toEqual(phase('b').map(({ id, ts }) => [id, ts]));
});

test('whatever the events, none is lost and the slices of a track nest', () => {
  const timeMs = fc.oneof(fc.nat(12), fc.double({ min: 0, max: 1e-5, noNaN: true }));
  const event = fc
    .tuple(fc.constantFrom(hold, wait), fc.nat(1), fc.nat(2), timeMs, timeMs)
    .map(([make, thread, lock, startMs, lengthMs]) => make(thread, lock, startMs, startMs + lengthMs));
  fc.assert(
    fc.property(fc.array(event, { maxLength: 40, size: 'max' }), (events) => {
      const { slices, phase, tracks } = read(profileOf(events));
      expect(slices.length + phase('b').length).toBe(events.length);
      expect(slices.filter(({ tid }) => !tracks.has(tid))).toEqual([]);
      const crosses = (a, b) => a.tid === b.tid && a.start < b.start && b.start < a.end && a.end < b.end;
      expect(slices.filter((a) => slices.some((b) => crosses(a, b)))).toEqual([]);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('names stay text, and those that repeat or are missing get an id', () => {
  const names = { threadNames: { 1: HOSTILE_NAME, 2: 'a"\n\u202e', 3: '' }, lockNames: { 0: 'chest', 1: 'chest' } };
  const { tracks, slices } = read(profileOf([hold(1, 0, 0, 1), hold(2, 1, 0, 1), hold(3, 1, 1, 2)], names));
  expect([...tracks.values()]).toEqual([HOSTILE_NAME, 'a" \ufffd', 'thread 3']);
  expect(slices.map(({ name }) => name)).toEqual(['hold chest #0', 'hold chest #1', 'hold chest #1']);
});

test('slices have their lines, holders and marks, and time with no record has a slice of its own', () => {
  const holders = [{ threadId: 1, ms: 2, site: 0 }];
  const events = [
    { ...hold(1, 0, 1, 3), site: 0, isEstimate: true },
    { ...wait(2, 0, 1, 4, 1), holders, handOverMs: 1 },
  ];
  const more = { sites: [{ file: '/app.js', line: 7 }], unrecorded: [{ threadId: 2, startMs: 5, endMs: 9 }] };
  const { slices, phase } = read(profileOf(events, more));
  expect(slices.map(({ args }) => args)).toEqual([
    { lock: 0, line: '/app.js:7', estimate: expect.any(String) },
    { lock: 0, holder: 'T1', holders: ['T1: 2 ms at /app.js:7'], handOverMs: 1 },
  ]);
  expect([...phase('b'), ...phase('e')]).toMatchObject([5000, 9000].map((ts) => ({ name: 'no record of T2', ts })));
});

test('the trace says what it lacks', () => {
  const events = [hold(1, 0, 0, 1)];
  expect(read(profileOf(events)).phase('i')).toEqual([]);
  const { phase, otherData } = read(profileOf(events, { droppedEvents: 1500, holdsAreSampled: true }));
  expect(phase('i').map(({ name }) => name)).toEqual([
    expect.stringContaining('lacks 1,500 of 1,501 events'),
    expect.stringContaining('Only a sample'),
  ]);
  expect(otherData).toEqual({ format: 1, droppedEvents: 1500, holdsAreSampled: true });
});

test.each(['droppedThreads', 'droppedWaits', 'untrackedAcquisitions', 'droppedDetails'])(
  'the trace tells of %s',
  (field) => {
    const { phase } = read(profileOf([hold(1, 0, 0, 1)], { [field]: 4321 }));
    expect(phase('i').map(({ name }) => name)).toEqual([expect.stringContaining('4,321')]);
  },
);

test("a game's trace has a track for each player and a slice for each event", async () => {
  const result = await simulate({ players: [{ name: 'Ann' }, { name: 'Bob' }], moves: 20, seed: 1, profile: true });
  const { tracks, slices } = read(result);
  expect([...tracks.values()]).toEqual(expect.arrayContaining(['Ann', 'Bob']));
  expect(slices.length).toBeGreaterThan(0);
  expect(slices).toHaveLength(result.profile.events.length);
});

describe.each([renderTrace, renderReport])('what %o refuses', (render) => {
  const profile = profileOf([hold(1, 0, 0, 1), hold(1, 0, 1, 2)]);

  test.each([
    [undefined, 'expected a profile or the result of a game, not undefined'],
    [null, 'not null'],
    ['profile.json', 'not "profile.json"'],
    [{}, 'not {}'],
    [Promise.resolve(profile), 'not a promise: await it'],
    [{ ...profile, format: 2 }, 'profile.format is 2'],
    [{ ...profile, locks: undefined }, 'profile.locks is missing'],
    [{ ...profile, events: [profile.events[0], hold(1, 0, 1, Number.NaN)] }, 'profile.events[1].endMs is missing'],
    [{ format: 1, standings: [], profile }, 'result.settings is missing'],
  ])('bad source %#', (source, message) => {
    expect(() => render(source)).toThrow(InputError);
    expect(() => render(source)).toThrow(message);
  });

  test('a game that was not profiled', async () => {
    const result = await simulate({ players: [{ name: 'Ann' }], moves: 1 });
    expect(() => render(result)).toThrow('this game has no profile');
  });
});
