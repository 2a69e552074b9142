import type { VNode } from 'preact';
import type { Line, ThreadView } from '../../../explore/internal.js';
import type { Position, SourceFile } from '../../protocol.js';
import { Action, capitalised, colourOf } from '../parts.js';
import type { Session, SessionState } from './session.js';
import { Source } from './source.js';

const LAST_DIGIT = 9;

interface Props {
  readonly index: number;
  readonly position: Position;
  readonly session: Session;
  readonly state: SessionState;
}

/** The marked line shows where a thread waits, so the words need not. */
function withoutLines(reason: string, sources: readonly SourceFile[]): string {
  const isOwn = (path: string): boolean => sources.some(({ name }) => path.endsWith(name));
  return reason.replace(/ at (\S+):\d+/g, (words, path) => (isOwn(path) ? '' : words));
}

/** What stands in place of a thread's next step, when it has none and waits for nothing. */
const ENDS = {
  finished: 'No more steps.',
  killed: 'No more steps.',
  stopped: 'Stopped by the failure.',
  failed: 'It threw an error.',
};

/** The thread's state, and the line to mark. After a failure no thread is ready, and one may be to blame. */
function standingOf(thread: ThreadView, { rows, status }: Position): { state: string; at: Line | undefined } {
  const last = rows.at(-1);
  if (status === 'failed' && last?.thread === thread.name && last.text.startsWith('(throws')) {
    return { state: 'failed', at: last.at ?? thread.at };
  }
  const isStopped = status !== 'paused' && thread.state === 'ready';
  return { state: isStopped ? (status === 'failed' ? 'stopped' : 'finished') : thread.state, at: thread.at };
}

function NextSteps({ index, position, session, state: { revision, hint } }: Props): VNode {
  const thread = position.threads[index] as ThreadView;
  const { name, next } = thread;
  const { state } = standingOf(thread, position);
  const hinted = hint?.keptSteps === position.steps.length ? hint.entry : undefined;
  const isHinted = (entry: string, at: number): boolean => entry === hinted || (at === 0 && hinted === name);
  // The press may have to wait its turn, by when the step may be gone.
  const take = (entry: string) => (): void =>
    session.step(({ threads }) => threads[index]?.next.find((each) => each.entry === entry)?.entry);
  const reason =
    state === 'waiting' ? `${capitalised(withoutLines(thread.reason ?? '', revision?.sources ?? []))}.` : undefined;
  // The first button stays, whether or not it has a step, so that it keeps the keyboard's focus.
  const buttons = next.length > 0 ? next : [{ entry: '', label: reason ?? ENDS[state as keyof typeof ENDS] }];
  return (
    <div class="next">
      {buttons.map(({ entry, label }, at) => (
        <Action
          class={isHinted(entry, at) ? 'step hinted' : 'step'}
          shortcut={at === 0 && next.length > 0 && index < LAST_DIGIT ? String(index + 1) : undefined}
          isDisabled={next.length === 0}
          onPress={take(entry)}
        >
          {label}
        </Action>
      ))}
      {next.length > 0 && reason !== undefined && <p class="note">{reason}</p>}
    </div>
  );
}

function Kill({ index, position, session, state: { revision, run, hint } }: Props): VNode | undefined {
  const { name, state } = position.threads[index] as ThreadView;
  const kills = position.threads.filter((each) => each.state === 'killed').length;
  const isAlive = state === 'ready' || state === 'waiting';
  if (!isAlive || position.status !== 'paused' || kills >= (revision?.variants[run.variant]?.maxKills ?? 0)) return;
  const entry = `${name}:kill`;
  const isHinted = hint?.keptSteps === position.steps.length && hint.entry === entry;
  return (
    <Action
      class={isHinted ? 'kill hinted' : 'kill'}
      onPress={() => session.step((now) => (now === position ? entry : undefined))}
    >
      Kill
    </Action>
  );
}

/** One thread's column: what it can do next or why it can't, over its source. */
export function Thread(props: Props): VNode {
  const { index, position } = props;
  const { revision, run } = props.state;
  const thread = position.threads[index] as ThreadView;
  const { name } = thread;
  const { state, at } = standingOf(thread, position);
  const sourceOf = (line: Line | undefined): SourceFile | undefined =>
    revision?.sources.find(({ file }) => file === line?.file);
  // A thread that is at no line of the sources shows the last one that it was at.
  const shown = sourceOf(at) ? at : position.rows.findLast((row) => row.thread === name && sourceOf(row.at))?.at;
  const source = sourceOf(shown) ?? revision?.sources[0];
  const folded = source === revision?.sources[0] ? revision?.variants[run.variant]?.folded : undefined;
  return (
    <section class={`thread ${colourOf(index)}`} aria-label={name}>
      <div class="title">
        <h2>{name}</h2>
        <span class={`tag ${state}`}>{state}</span>
        <Kill {...props} />
      </div>
      <NextSteps {...props} />
      {source && (
        <Source
          source={source}
          line={shown?.line}
          mark={shown === at ? state : 'left'}
          folded={folded}
          label={`${name}'s source`}
        />
      )}
    </section>
  );
}
