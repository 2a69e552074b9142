// An axis: from values to positions, and where its ticks go.

export interface Scale {
  readonly isLog: boolean;
  /** Those with a label. */
  readonly ticks: readonly number[];
  readonly minorTicks: readonly number[];
  /** From 0 at the axis's start to 1 at its end. */
  share(value: number): number;
}

const TICKS_WANTED = 5;
/** A log scale goes this factor beyond the values. */
const LOG_ROOM = 1.2;
/** Sums such as 3 × 0.1 are a little off. */
const tidy = (value: number): number => Number(value.toPrecision(12));

function between(low: number, high: number, isLog: boolean): Scale['share'] {
  const stretch = isLog ? Math.log : (value: number): number => value;
  return (value) => (low === high ? 0.5 : (stretch(value) - stretch(low)) / (stretch(high) - stretch(low)));
}

/** From 0 to a round number. */
function linearScale(most: number): Scale {
  const rough = (most || 1) / TICKS_WANTED;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= tidy(rough)) ?? 10);
  const ticks = Array.from({ length: Math.ceil(tidy((most || 1) / step)) + 1 }, (_, count) => tidy(count * step));
  return { isLog: false, ticks, minorTicks: [], share: between(0, ticks.at(-1) as number, false) };
}

function logScale(low: number, high: number): Scale {
  const [first, last] = [Math.floor(Math.log10(low)), Math.ceil(Math.log10(high))];
  const powers = Array.from({ length: last - first + 1 }, (_, step) => 10 ** (first + step));
  const multiples = (factors: readonly number[]): number[] =>
    powers.flatMap((power) => factors.map((factor) => tidy(factor * power)));
  const within = (values: number[]): number[] => values.filter((value) => value >= low && value <= high);
  const ticks = within(multiples(high / low <= 1000 ? [1, 2, 5] : [1]));
  return {
    isLog: true,
    ticks,
    minorTicks: within(multiples([1, 2, 3, 4, 5, 6, 7, 8, 9])),
    share: between(low, high, true),
  };
}

/**
 * A vertical axis is logarithmic if the values above 0 are this many times apart. Beside another such axis it is so
 * sooner, since growth in proportion is then a straight line.
 */
const WIDE_RANGE = { alone: 50, besideLog: 6 };

/** `ends` are those of the intervals, which it also has room for, though not for a lower one on a log scale. */
export function valueScale(values: readonly number[], ends: readonly number[], across: Scale): Scale {
  const least = values.reduce((low, value) => (value > 0 ? Math.min(low, value) : low), Number.POSITIVE_INFINITY);
  const highest = (all: readonly number[]): number => all.reduce((high, value) => Math.max(high, value), 0);
  const most = Math.max(highest(values), highest(ends));
  const wide = across.isLog ? WIDE_RANGE.besideLog : WIDE_RANGE.alone;
  return highest(values) / least >= wide ? logScale(least / LOG_ROOM, most * LOG_ROOM) : linearScale(most);
}

export const shareScale = (): Scale => linearScale(1);

/** Ticks at least this share of the axis apart leave room for their labels. */
const TICK_GAP = 0.07;

/** For the values that were swept, which are its ticks. It is logarithmic if that spaces them more evenly. */
export function sweptScale(values: readonly number[]): Scale {
  const sorted = [...new Set(values)].sort((a, b) => a - b);
  const [low, high] = [sorted[0], sorted.at(-1)] as [number, number];
  const widestGap = (share: Scale['share']): number =>
    Math.max(...sorted.slice(1).map((value, at) => share(value) - share(sorted[at] as number)));
  const isLog = low > 0 && widestGap(between(low, high, true)) < widestGap(between(low, high, false));
  const share = between(low, high, isLog);
  const ticks: number[] = [];
  for (const value of sorted.toReversed()) {
    if (ticks[0] === undefined || share(ticks[0]) - share(value) >= TICK_GAP) ticks.unshift(value);
  }
  return { isLog, ticks, minorTicks: [], share };
}
