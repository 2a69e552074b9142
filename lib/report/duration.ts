// Durations as the tables and the page write them. The page's bundle includes this file.

export const NS_PER_MS = 1e6;
const UNITS = [
  { unit: 's', ns: 1e9 },
  { unit: 'ms', ns: 1e6 },
  { unit: 'µs', ns: 1e3 },
] as const;

function unitFor(timeNs: number): { unit: string; ns: number } {
  return UNITS.find(({ ns }) => timeNs >= ns) ?? { unit: 'ns', ns: 1 };
}

/** To three significant digits, in the unit that suits it. */
export function duration(timeMs: number): string {
  if (timeMs === 0) return '0';
  const timeNs = Number((timeMs * NS_PER_MS).toPrecision(3));
  const { unit, ns } = unitFor(timeNs);
  return `${(timeNs / ns).toLocaleString('en-US')} ${unit}`;
}

/** A moment, with enough digits to tell it from one `stepNs` later, in the unit that suits `scaleNs`. */
export function moment(timeNs: number, stepNs: number, scaleNs = timeNs): string {
  const { unit, ns } = unitFor(scaleNs);
  const digits = Math.max(0, Math.ceil(Math.log10(ns / Math.max(stepNs, 1)) - 1e-9));
  return `${(timeNs / ns).toFixed(digits)} ${unit}`;
}
