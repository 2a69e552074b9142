// Numbers as the page writes them.

export const NS_PER_MS = 1e6;
const UNITS = [
  { unit: 's', ns: 1e9 },
  { unit: 'ms', ns: 1e6 },
  { unit: 'µs', ns: 1e3 },
] as const;

function unitFor(timeNs: number): { unit: string; ns: number } {
  return UNITS.find(({ ns }) => timeNs >= ns) ?? { unit: 'ns', ns: 1 };
}

export function count(number: number): string {
  return number.toLocaleString('en-US');
}

/** To three significant digits, in the unit that suits it. */
export function duration(timeMs: number): string {
  if (timeMs === 0) return '0';
  const timeNs = Number((timeMs * NS_PER_MS).toPrecision(3));
  const { unit, ns } = unitFor(timeNs);
  return `${count(timeNs / ns)} ${unit}`;
}

/** A moment, with enough digits to tell it from one `stepNs` later, in the unit that suits `scaleNs`. */
export function moment(timeNs: number, stepNs: number, scaleNs = timeNs): string {
  const { unit, ns } = unitFor(scaleNs);
  const digits = Math.max(0, Math.ceil(Math.log10(ns / Math.max(stepNs, 1)) - 1e-9));
  return `${(timeNs / ns).toFixed(digits)} ${unit}`;
}

/** Of a share from 0 to 1. A share that is not 0 never reads as 0. */
export function percent(share: number): string {
  return share > 0 && share < 0.001 ? '<0.1%' : `${(100 * share).toFixed(1)}%`;
}
