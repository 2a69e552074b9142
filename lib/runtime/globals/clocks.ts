// Every way to read the time gives the virtual clock's.
import { running } from './agent.js';
import type { Patches } from './patches.js';

/** What `Date.now()` gives when the virtual clock is at 0, unless a test has set a date of its own. */
const EPOCH_MS = Date.UTC(2020, 0);
const NANOSECONDS_PER_MS = 1e6;
const NANOSECONDS_PER_SECOND = 1_000_000_000n;

/** The parts of `Temporal` that the clock is behind. Node has it from version 26. */
interface TemporalClock {
  readonly Now: { timeZoneId(): string };
  readonly Instant: {
    fromEpochMilliseconds(ms: number): { toZonedDateTimeISO(zone: string): Record<string, () => unknown> };
  };
}

/** The real `Date`, and the stand-ins for it, one of which a test's fake timers may have put back. */
const trueDates = new WeakSet([Date]);
const toEpochMs = (nowMs: number): number => EPOCH_MS + Math.floor(nowMs);
const toNanoseconds = (nowMs: number): bigint => BigInt(Math.round(nowMs * NANOSECONDS_PER_MS));

export function replaceClocks(patches: Patches): void {
  patches.method(performance, 'now', (agent) => agent.now());
  patches.set(performance, 'timeOrigin', EPOCH_MS);
  patches.method(process, 'uptime', (agent) => agent.now() / 1000);
  patches.method(process.hrtime, 'bigint', (agent) => toNanoseconds(agent.now()));
  patches.method(process, 'hrtime', (agent, _real, [seconds, nanoseconds]: [number, number] = [0, 0]) => {
    const since = toNanoseconds(agent.now()) - BigInt(seconds) * NANOSECONDS_PER_SECOND - BigInt(nanoseconds);
    return [Number(since / NANOSECONDS_PER_SECOND), Number(since % NANOSECONDS_PER_SECOND)];
  });
  replaceDate(patches);
  replaceTemporal(patches);
}

function replaceDate(patches: Patches): void {
  const isTrue = trueDates.has(Date);
  const shiftMs = isTrue ? 0 : Date.now() - EPOCH_MS;
  patches.method(Date, 'now', (agent) => shiftMs + toEpochMs(agent.now()));
  patches.construction(globalThis, 'Date', (agent, real, rest) =>
    rest.length === 0 ? real(shiftMs + toEpochMs(agent.now())) : real(...rest),
  );
  // Called without `new`, it gives the time as text.
  const callable = new Proxy(Date, { apply: (real) => (running.agent ? String(new real()) : real()) });
  if (isTrue) trueDates.add(callable);
  patches.set(globalThis, 'Date', callable);
  patches.set(Date.prototype, 'constructor', callable);
}

function replaceTemporal(patches: Patches): void {
  const { Temporal } = globalThis as { Temporal?: TemporalClock };
  if (!Temporal) return;
  const { Now, Instant } = Temporal;
  patches.method(Now, 'instant', (agent) => Instant.fromEpochMilliseconds(toEpochMs(agent.now())));
  for (const form of ['Zoned', 'PlainDateTime', 'PlainDate', 'PlainTime']) {
    const name = form === 'Zoned' ? 'zonedDateTimeISO' : `p${form.slice(1)}ISO`;
    patches.method(Now, name, (agent, _real, zone: string = Now.timeZoneId()) => {
      const zoned = Instant.fromEpochMilliseconds(toEpochMs(agent.now())).toZonedDateTimeISO(zone);
      return form === 'Zoned' ? zoned : zoned[`to${form}`]?.();
    });
  }
}
