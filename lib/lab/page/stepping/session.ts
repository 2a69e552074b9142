// One tab's work on one subject: the run so far, and what the server has said of it. It knows nothing of the DOM.
import { counted } from '../../../text/index.js';
import type {
  Hint,
  HintReply,
  Moves,
  Position,
  Problem,
  Revision,
  SearchResult,
  Start,
  StepReply,
} from '../../protocol.js';
import { call, search } from '../requests.js';
import { findCircle } from './circles.js';

/** A schedule, and how far into it the page is. The moves after that are there to go forward to. */
export interface Run {
  readonly variant: number;
  readonly moves: Moves;
  readonly at: number;
  /** Whether the explorer found it, rather than the person. */
  readonly isFound?: boolean;
}

export interface SessionState {
  readonly run: Run;
  readonly revision?: Revision | undefined;
  readonly position?: Position | undefined;
  /** The position that was shown before, to mark what has changed. */
  readonly previous?: Position | undefined;
  /** How many of the last moves went round in a circle, if they did. */
  readonly circle?: number | undefined;
  readonly problem?: Problem | undefined;
  /** `null` if one was asked for, and there is none. */
  readonly hint?: Hint | null | undefined;
  readonly result?: SearchResult | undefined;
  readonly notice?: string | undefined;
  /** What the server is doing for this tab, in words. */
  readonly busy?: string | undefined;
  readonly isSearching?: boolean;
}

/** What lasts only until the next action. */
const NO_NEWS = { problem: undefined, hint: undefined, result: undefined, notice: undefined };

/** How many steps there are at each position of a run, up to the present one. */
export function stopsOf({ moves, at }: Run): number[] {
  let steps = 0;
  return [0, ...moves.slice(0, at).map(({ length }) => (steps += length))];
}

export class Session {
  state: SessionState;
  readonly #subject: string;
  readonly #onChange: (state: SessionState) => void;
  /** Actions are done in turn, so that keys can be typed ahead. */
  #lastAction: Promise<void> = Promise.resolve();
  #searching: AbortController | undefined;
  /** By the number of moves, for the positions of this run that have been shown. */
  #pictures: (string | undefined)[] = [];

  constructor(subject: string, start: Start | undefined, onChange: (state: SessionState) => void) {
    const moves = start?.steps.map((entry) => [entry]) ?? [];
    this.#subject = subject;
    this.#onChange = onChange;
    this.state = { run: { variant: start?.variant ?? 0, moves, at: moves.length } };
  }

  /** Shows the run as the files are now. */
  load(): void {
    this.#act('Loading', () => this.#show(this.state.run));
  }

  /** Told of the files' version on the server. */
  follow(version: number): void {
    const isStale = (): boolean => (this.state.revision?.version ?? version) < version;
    if (isStale()) this.stopSearch();
    this.#act('Reloading', async () => (isStale() ? this.#show({ ...this.state.run, moves: [], at: 0 }) : undefined));
  }

  /** Takes the step that `pick` chooses once earlier actions are done, if it chooses one. */
  step(pick: (position: Position) => string | undefined): void {
    this.#act('Running', async () => {
      const { run, position } = this.state;
      const entry = position && pick(position);
      if (entry !== undefined) await this.#show(run, entry);
    });
  }

  /** Goes to the position that `pick` chooses, as a number of moves. */
  goTo(pick: (run: Run) => number): void {
    this.#act('Running', async () => {
      const { run } = this.state;
      const at = Math.max(0, Math.min(pick(run), run.moves.length));
      if (at !== run.at) await this.#show({ ...run, at });
    });
  }

  chooseVariant(variant: number): void {
    this.stopSearch();
    this.#act('Loading', () => this.#show({ variant, moves: [], at: 0 }));
  }

  askForHint(): void {
    this.#act('Looking for a hint', async () => {
      const { run, position } = this.state;
      if (position === undefined || position.failure) return;
      const request = { subject: this.#subject, variant: run.variant, steps: position.steps, stops: stopsOf(run) };
      const reply = await call<HintReply>('hint', request);
      this.#update({ ...NO_NEWS, ...('problem' in reply ? reply : { hint: reply.hint ?? null }) });
    });
  }

  /** Searches, and shows the failing schedule if there is one. */
  search(): void {
    if (this.#searching) return;
    this.#searching = new AbortController();
    const { signal } = this.#searching;
    this.#update({ isSearching: true });
    this.#act('Searching', async () => {
      try {
        this.#update(NO_NEWS);
        const onProgress = (tried: number): void => this.#update({ busy: `Searching: ${counted(tried, 'schedule')}` });
        const result = await search({ subject: this.#subject, variant: this.state.run.variant }, signal, onProgress);
        const version = this.state.revision?.version;
        if (result.run) await this.#show({ ...result.run, at: result.run.moves.length, isFound: true });
        if (this.state.revision?.version === version) this.#update({ result });
      } catch (error) {
        if (!signal.aborted) throw error;
      } finally {
        this.#searching = undefined;
        this.#update({ isSearching: false });
      }
    });
  }

  stopSearch(): void {
    this.#searching?.abort();
  }

  /** Has the server write a copy of the bundled file, which then takes its place. */
  copyFile(): void {
    this.#act('Copying', async () => {
      await call('copy', { subject: this.#subject });
      await this.#show({ ...this.state.run, moves: [], at: 0 });
    });
  }

  #update(changes: Partial<SessionState>): void {
    this.state = { ...this.state, ...changes };
    this.#onChange(this.state);
  }

  #act(busy: string, action: () => Promise<void>): void {
    this.#lastAction = this.#lastAction.then(async () => {
      this.#update({ busy });
      try {
        await action();
      } catch (error) {
        this.#update({ problem: { title: 'That did not work', message: (error as Error).message } });
      }
      this.#update({ busy: undefined });
    });
  }

  /** Shows a run, after one more step if there is an `entry`. */
  async #show(run: Run, entry?: string): Promise<void> {
    const steps = run.moves.slice(0, run.at).flat();
    const reply = await call<StepReply>('step', { subject: this.#subject, variant: run.variant, steps, entry });
    const { revision: old, position: previous, run: oldRun } = this.state;
    const { revision } = reply;
    const hasChanged = old !== undefined && old.version !== revision.version;
    // The same steps would mean something else in other code.
    if (hasChanged && (run.moves.length > 0 || entry !== undefined)) return this.#show({ ...run, moves: [], at: 0 });
    const isSameProgram = !hasChanged && run.variant === oldRun.variant;
    const news = { ...NO_NEWS, revision, notice: hasChanged ? describeChange(old, revision) : undefined };
    if ('problem' in reply) {
      // A step that can't be taken leaves the threads where they were.
      const stays = isSameProgram && previous !== undefined;
      return this.#update({ ...news, problem: reply.problem, ...(!stays && { run, position: undefined }) });
    }
    const { position } = reply;
    const next = entry === undefined ? run : withMove(run, position.steps.slice(steps.length));
    if (next.moves !== oldRun.moves) this.#pictures.length = entry === undefined ? 0 : next.at;
    this.#pictures[next.at] = position.picture;
    const circle = findCircle(position, next.moves.slice(0, next.at), this.#pictures);
    this.#update({ ...news, run: next, position, circle, previous: isSameProgram ? previous : undefined });
  }
}

/** A move that is the next one anyway keeps those after it. */
function withMove(run: Run, move: readonly string[]): Run {
  const { variant, moves, at } = run;
  if (JSON.stringify(moves[at]) === JSON.stringify(move)) return { ...run, at: at + 1 };
  return { variant, moves: [...moves.slice(0, at), move], at: at + 1 };
}

function describeChange(old: Revision, { ownFile, sources }: Revision): string {
  if (ownFile === undefined) return `${old.ownFile} is gone, so this is the bundled file again.`;
  if (old.ownFile === undefined)
    return `Open ${ownFile} in your editor. Each time that you save it, it is reloaded here.`;
  const changed = sources.find(({ file, text }) => old.sources.find((each) => each.file === file)?.text !== text);
  return `Reloaded ${changed?.name ?? ownFile} at ${new Date().toLocaleTimeString('en-GB')}.`;
}
