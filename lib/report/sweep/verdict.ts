// The sentence that says where a curve's throughput stops growing, and which lock is to blame.
import { plainLine } from '../../text/index.js';
import { type Axis, type Curve, describeValue, type MeasuredCell } from './curves.js';
import { amount, wholePercent } from './format.js';

/** Throughput has stopped growing once it is this near to its peak. */
const NEAR_PEAK = 0.95;
/** If the last point's interval reaches this far above where growth seems to stop, it may not have. */
const STILL_GROWING = 1.25;
/** After the peak, it has fallen if it is below this share of it. */
const FALLEN = 0.9;
/** A lock that is held this much of the time can pass few more moves. */
const SATURATED = 0.9;
/** Threads that wait for less than this share of their time are held back by something else. */
const MUCH_WAITING = 0.25;
const MS_PER_SECOND = 1000;

const rate = ({ movesPerSecond }: MeasuredCell): string => `${amount(movesPerSecond)} moves a second`;

function waitingShare({ meanWaitMs = 0, movesPerSecond, threads }: MeasuredCell): number {
  return Math.min(1, (meanWaitMs * movesPerSecond) / MS_PER_SECOND / threads);
}

/** What holds this cell's throughput back. */
function blame(cell: MeasuredCell): string {
  const { meanWaitMs, busiestLock, utilisation = 0 } = cell;
  if (meanWaitMs === undefined) return 'only a profiled sweep can tell which lock is to blame';
  if (busiestLock === undefined) return 'no lock is to blame, for none was taken';
  const [name, held] = [`"${plainLine(busiestLock)}"`, `held ${wholePercent(utilisation)} of the time`];
  if (utilisation >= SATURATED && meanWaitMs > 0) return `${name} is to blame, ${held}`;
  const waiting = `threads wait ${wholePercent(waitingShare(cell))} of their time`;
  if (waitingShare(cell) >= MUCH_WAITING) return `${name} is most to blame: it is ${held}, and ${waiting}`;
  return `no lock is to blame: the busiest is ${held}, and ${waiting}`;
}

/** Whether the intervals leave no doubt that `a` is above `b`. */
function isAbove(a: MeasuredCell, b: MeasuredCell): boolean {
  return (a.movesPerSecondInterval?.[0] ?? a.movesPerSecond) > (b.movesPerSecondInterval?.[1] ?? b.movesPerSecond);
}

function describe({ cells }: Curve, axis: Axis): string {
  const at = (cell: MeasuredCell): string => describeValue(axis, cell[axis]);
  const [first, last] = [cells[0], cells.at(-1)] as [MeasuredCell, MeasuredCell];
  if (first === last) return `throughput is ${rate(last)} at ${at(last)}; ${blame(last)}`;
  if (axis === 'holdMs' || axis === 'thinkMs') {
    const busier = (first.utilisation ?? 0) > (last.utilisation ?? 0) ? first : last;
    const range = `from ${rate(first)} at ${at(first)} to ${amount(last.movesPerSecond)} at ${at(last)}`;
    return `throughput goes ${range}; at ${at(busier)}, ${blame(busier)}`;
  }
  const peak = cells.reduce((best, cell) => (cell.movesPerSecond > best.movesPerSecond ? cell : best));
  const knee = cells.find(({ movesPerSecond }) => movesPerSecond >= NEAR_PEAK * peak.movesPerSecond) as MeasuredCell;
  const vague = `the intervals are too wide to tell where throughput stops growing; at ${at(last)}, ${blame(last)}`;
  if (knee === last) {
    // More places bring more locks, but more players or threads can't get more out of one that is always held.
    const hasStopped = axis !== 'places' && (last.utilisation ?? 0) >= NEAR_PEAK && (last.meanWaitMs ?? 0) > 0;
    if (!hasStopped && !isAbove(last, cells.at(-2) as MeasuredCell)) return vague;
    return `throughput ${hasStopped ? 'stops growing by' : 'still grows at'} ${at(last)}, with ${rate(last)}; ${blame(last)}`;
  }
  if ((last.movesPerSecondInterval?.[1] ?? 0) > STILL_GROWING * knee.movesPerSecond) return vague;
  const hasFallen = last.movesPerSecond < FALLEN * peak.movesPerSecond && isAbove(peak, last);
  const fall = hasFallen ? `, and falls to ${amount(last.movesPerSecond)}` : '';
  return `throughput stops growing at ${at(knee)}, with ${rate(knee)}${fall}; at ${at(last)}, ${blame(last)}`;
}

export function verdictOf(curve: Curve, axis: Axis): string {
  const sentence = `${curve.label && `With ${curve.label}, `}${describe(curve, axis)}.`;
  return sentence.charAt(0).toUpperCase() + sentence.slice(1);
}
