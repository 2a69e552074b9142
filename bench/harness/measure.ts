// Runs one case.
import { Bench, type Statistics } from 'tinybench';
import { toErrorData } from '../../lib/errors.js';
import type { CaseResult, Figure, Row } from '../result.js';
import { type Case, type Context, type Formula, failedRun, type Runner, type Sample, Unavailable } from './case.js';
import { perSecond } from './formulas.js';
import { median, sum } from './statistics.js';
import { mergeWaits, percentileNs, type Waits } from './waits.js';

/** An entrant that has started, and its samples so far, by round. */
interface Started {
  readonly name: string;
  readonly runner: Runner;
  readonly samples: Sample[];
}

function pool(samples: readonly Sample[]): Sample {
  const total = (key: 'count' | 'ms' | 'cpuMs'): number => sum(samples.map((sample) => sample[key] ?? 0));
  const waits = samples.flatMap((sample) => (sample.waits ? [sample.waits] : []));
  return {
    count: total('count'),
    ms: total('ms'),
    ...(samples[0]?.cpuMs !== undefined && { cpuMs: total('cpuMs') }),
    ...(waits.length > 0 && { waits: mergeWaits(waits) }),
  };
}

function toRow({ name, samples }: Started, throughput: Statistics, timedWaits: Waits | undefined): Row {
  const { count, cpuMs, waits = timedWaits } = pool(samples);
  const middle = (key: 'fairness' | 'peakMb'): number | undefined =>
    samples[0]?.[key] === undefined ? undefined : median(samples.map((sample) => sample[key] as number));
  return {
    name,
    perSecond: throughput.mean,
    marginPercent: throughput.rme,
    rounds: samples.map(perSecond),
    cpuNs: cpuMs && (1e6 * cpuMs) / count,
    fairness: middle('fairness'),
    waitP50Ns: waits && percentileNs(waits, 0.5),
    waitP99Ns: waits && percentileNs(waits, 0.99),
    peakMb: middle('peakMb'),
    fault: samples.find(({ fault }) => fault)?.fault,
  };
}

function toFigures({ entrants, value, isPooled, ...label }: Formula, started: readonly Started[]): Figure[] {
  const series = entrants.flatMap((name) => started.filter((each) => each.name === name)).map((each) => each.samples);
  if (series[0] === undefined || series.length < entrants.length) return [];
  if (isPooled) return [{ ...label, value: value(...series.map(pool)) }];
  const values = series[0].map((_, round) => value(...series.map((samples) => samples[round] as Sample)));
  return [{ ...label, value: median(values), range: [Math.min(...values), Math.max(...values)] }];
}

/** Gives each entrant `rounds` samples, in turns, so that whatever disturbs the machine falls on all of them. */
export async function measure(id: string, work: Case, rounds: number, context: Context): Promise<CaseResult> {
  async function blaming<Result>(name: string, step: () => Promise<Result> | Result): Promise<Result> {
    context.signal.throwIfAborted();
    try {
      return await step();
    } catch (error) {
      throw error instanceof Unavailable ? error : failedRun(`${id}, ${name}: ${toErrorData(error).message}`);
    }
  }

  const started: Started[] = [];
  const skipped: { name: string; reason: string }[] = [];
  for (const { name, barred, start } of work.entrants) {
    try {
      if (barred !== undefined) throw new Unavailable(barred);
      started.push({ name, runner: await blaming(name, () => start(context)), samples: [] });
    } catch (error) {
      if (!(error instanceof Unavailable)) throw error;
      skipped.push({ name, reason: error.message });
    }
  }

  /** Every other round runs backwards, so that nobody always follows the same entrant. */
  async function playRound(round: number): Promise<void> {
    for (const { name, runner, samples } of round % 2 === 0 ? started : started.toReversed()) {
      samples.push(await blaming(name, () => runner.sample(round)));
    }
  }

  // tinybench runs its tasks one after another. To interleave them, the first that needs a round plays it for all.
  const bench = new Bench({ iterations: rounds, time: 0, warmup: false, throws: true });
  for (const { name, samples } of started) {
    let round = 0;
    const iterate = async (): Promise<{ overriddenDuration: number }> => {
      if (round === samples.length) await playRound(round);
      const { ms, count } = samples[round++] as Sample;
      return { overriddenDuration: ms / count };
    };
    bench.add(name, iterate, { async: true });
  }
  const tasks = await bench.run();

  const rows: Row[] = [];
  for (const [index, each] of started.entries()) {
    const result = tasks[index]?.result;
    if (result?.state !== 'completed') throw failedRun(`${id}, ${each.name}: it has no result`);
    rows.push(toRow(each, result.throughput, await blaming(each.name, () => each.runner.timeWaits?.())));
  }
  const figures = work.formulas.flatMap((formula) => toFigures(formula, started));
  return { id, title: work.title, unit: work.unit, curve: work.curve, rows, skipped, figures };
}
