// The page's search: a scenario or a lesson is explored, and an exercise is marked.
import type { Failure } from '../../explore/index.js';
import { formatPass } from '../../explore/internal.js';
import { counted } from '../../text/index.js';
import { type Exercise, markFile } from '../exercises/index.js';
import type { SearchResult } from '../protocol.js';
import { titleOf } from './failure-title.js';
import type { LoadedSubject } from './loaded-subject.js';
import { movesOf } from './moves.js';
import { RemoteStepper } from './remote-stepper.js';
import type { Variant } from './subject.js';

export interface Supervision {
  readonly signal: AbortSignal;
  onProgress(schedules: number): void;
}

function runOf(variant: number, { kind, steps }: Failure): SearchResult['run'] {
  return kind === 'unreached' ? undefined : { variant, moves: movesOf(steps) };
}

async function explore(
  loaded: LoadedSubject,
  variant: number,
  { signal, onProgress }: Supervision,
): Promise<SearchResult> {
  // In a process of its own, it holds up no other tab's steps, and can be ended at once.
  const stepper = new RemoteStepper(loaded.variants[variant] as Variant, loaded.folder, onProgress);
  const stop = (): void => stepper.close();
  signal.addEventListener('abort', stop);
  const outcome = await stepper.call('search').finally(stop);
  if (outcome.status === 'passed') {
    const verdict = outcome.complete ? 'passed' : 'incomplete';
    return { verdict, title: 'The search found no failure', message: formatPass(outcome) };
  }
  const { failure, schedules } = outcome;
  const title = `${titleOf(failure)}, found in ${counted(schedules, 'schedule')}`;
  return { verdict: 'failed', title, message: failure.message, run: runOf(variant, failure) };
}

async function mark(exercise: Exercise, loaded: LoadedSubject, supervision: Supervision): Promise<SearchResult> {
  const { verdict, message, trials } = await markFile(exercise, loaded.file, supervision);
  const last = trials.at(-1);
  if (last?.outcome.status === 'failed') {
    const title = `${verdict === 'failed' ? 'Failed' : 'Error in'} the trial "${last.title}"`;
    return { verdict, title, message, run: runOf(last.index, last.outcome.failure) };
  }
  if (verdict === 'passed') return { verdict, title: 'Passed', message };
  return { verdict, ...(await loaded.explain(new Error(message))) };
}

export async function search(loaded: LoadedSubject, variant: number, supervision: Supervision): Promise<SearchResult> {
  const { exercise } = loaded.subject;
  try {
    if (loaded.fault !== undefined) throw loaded.fault;
    return await (exercise ? mark(exercise, loaded, supervision) : explore(loaded, variant, supervision));
  } catch (error) {
    return { verdict: 'error', ...(await loaded.explain(error)) };
  }
}
