// Numbers as text, for the terminal and the page. It imports no package, since the page bundles it.

import { figure } from '../../lib/text/index.js';
import type { Figure, RunHeader } from '../result.js';

/** Three significant digits, or all the whole ones. */
export function digits(value: number): string {
  return Math.abs(value) >= 99.95 ? figure(value) : value.toPrecision(3);
}

function scaled(value: number, units: readonly string[]): string {
  let power = 0;
  while (power < units.length - 1 && value >= 999.5 * 1000 ** power) power++;
  return digits(value / 1000 ** power) + units[power];
}

export function rate(perSecond: number): string {
  return scaled(perSecond, ['', ' k', ' M', ' G']);
}

export function time(ns: number): string {
  return scaled(ns, [' ns', ' µs', ' ms', ' s']);
}

export function withUnit(number: string, unit: Figure['unit']): string {
  return unit === 'x' || unit === '/s' ? number + unit : `${number} ${unit}`;
}

/** `1.10x (1.05 to 1.21)`. */
export function describeFigure({ value, unit, range }: Figure): string {
  return withUnit(digits(value), unit) + (range ? ` (${range.map(digits).join(' to ')})` : '');
}

export function describeMachine({ machine }: RunHeader): string {
  const { node, platform, cpu, cores, memoryMb } = machine;
  return `Node ${node}, ${platform}, ${cores} x ${cpu}, ${digits(memoryMb / 1000)} GB`;
}

export function describeRun({ chestlock, startedAt, rounds, durationMs }: RunHeader): string {
  return `chestlock ${chestlock}, ${startedAt}, ${rounds} rounds, samples of ${durationMs} ms`;
}
