import { expect, test } from 'vitest';
import { bottleneckOf } from '../../lib/report/text/bottleneck.ts';
import { renderProfile } from '../../lib/report/text/profile-table.ts';

const NONE = { medianMs: 0, p99Ms: 0, longestMs: 0 };
const USAGE = { acquisitions: 1500, contended: 0, gaveUp: 0, waitMs: 0, holdMs: 0, wait: NONE, hold: NONE };

/** A profile of one second and two threads, with a lock for each of these waits. */
function profileOf(waits, more = {}) {
  return {
    format: 1,
    elapsedMs: 1000,
    locks: waits.map((waitMs, id) => ({ ...USAGE, id, name: `chest ${id}`, fairness: 1, waitMs })),
    threads: ['Ada', 'Bo'].map((name, index) => ({ ...USAGE, threadId: index + 1, name, causedWaitMs: index })),
    blame: [],
    waits: [],
    events: [],
    droppedEvents: 0,
    droppedDetails: 0,
    untrackedAcquisitions: 0,
    droppedThreads: 0,
    holdsAreSampled: false,
    ...more,
  };
}

test('the sentence names the worst lock, and who held that one', () => {
  const blame = [
    { lock: 1, holder: 1, waiter: 2, waits: 1, waitMs: 300 },
    { lock: 0, holder: 2, waiter: 1, waits: 1, waitMs: 450 },
    { lock: 0, holder: 1, waiter: 2, waits: 1, waitMs: 250 },
  ];
  expect(bottleneckOf(profileOf([700, 300], { blame }))).toBe(
    'The bottleneck is "chest 0": threads waited 700 ms for it (70% of all waiting), and Bo held it for 64% of that.',
  );
});

test.each([
  [[], /^No lock was taken/],
  [[0, 0], /^No contention: nobody waited in 3,000 acquisitions\.$/],
  [[4], /^No contention to speak of: threads spent 0\.2% of their time waiting/],
  [Array(10).fill(100), /^No one lock is the bottleneck: threads spent 50% .* had 10% of all waiting\.$/],
])('waits of %j have no bottleneck', (waits, sentence) => {
  expect(bottleneckOf(profileOf(waits))).toMatch(sentence);
});

const sites = [
  { file: '/app/slow.js', line: 7 },
  { file: '/app/\x1b[2J.js', line: 9, isRelease: true },
];
const at = (site, waitMs, isEstimate = false) => ({ lock: 0, site, waitMs, isEstimate });

test.each([
  [{ holderSites: [at(0, 400)] }, 'the worst holder is /app/slow.js:7, with 80%'],
  [{ holderSites: [at(0, 400, true)] }, 'the worst holder is /app/slow.js:7, with about 80%'],
  [{ holderSites: [at(undefined, 300), at(0, 100)] }, 'the worst known holder is /app/slow.js:7, with 20%'],
  [{ holderSites: [at(1, 400)] }, 'the worst holder is the code that unlocks at /app/\ufffd[2J.js:9, with 80%'],
  [{ waiterSites: [at(0, 500)] }, 'the worst waiter is /app/slow.js:7, with 100%'],
])('the sentence names a line, and says how sure that is: %#', (lines, clause) => {
  const sentence = bottleneckOf(profileOf([500], { sites, ...lines }));
  expect(sentence.split('; ')[1]).toBe(`${clause} of the waiting for it.`);
});

test('the table shows the worst locks and threads, says what it leaves out, and ends with the sentence', () => {
  const profile = profileOf([999.9, 0.0123, ...Array(10).fill(0)], { holdsAreSampled: true, untrackedAcquisitions: 7 });
  const text = renderProfile(profile);
  expect(text).toMatch(/^chest 0 +1,500 +0 +1 s .*\nchest 1 +1,500 +0 +12\.3 µs /m);
  expect(text).toMatch(/and 2 more locks\n\nThread .*\nBo .*\nAda /);
  expect(text).toMatch(/estimated from a sample.*\n.*7 acquisitions/);
  expect(text.split('\n').at(-1)).toBe(bottleneckOf(profile));
});

test.each([80, 40])('names stay text, and tables and sentences fit %i columns', (width) => {
  const profile = profileOf([500], { untrackedAcquisitions: 7000 });
  profile.locks[0].name = `\x1b[2J\n${'long '.repeat(30)}`;
  const lines = renderProfile(profile, { width }).split('\n');
  expect(lines.filter((line) => line.includes('\x1b'))).toEqual([]);
  expect(lines.indexOf('')).toBe(2);
  expect(lines.join(' ')).toContain(bottleneckOf(profile).replace(/ +/g, ' '));
  expect(lines.filter((line) => line.length > width)).toEqual([]);
  expect(lines[1]).toMatch(/long long.* 500 ms/);
});

test('what is no profile, or no width, is refused', () => {
  expect(() => renderProfile(profileOf([]), { width: '80' })).toThrow('width must be a whole number');
  expect(() => renderProfile({})).toThrow(expect.objectContaining({ code: 'ERR_INVALID_PROFILE' }));
});
