// The one place that says how things stand.
import type { ComponentChildren, VNode } from 'preact';
import { counted } from '../../../text/index.js';
import type { Hint } from '../../protocol.js';
import { Action, capitalised } from '../parts.js';
import type { SubjectProps } from './heading.js';
import { stopsOf } from './session.js';

interface News {
  readonly tone: 'plain' | 'hint' | 'passed' | 'failed' | 'error';
  readonly title?: string;
  readonly text: ComponentChildren;
}

const TONES = { passed: 'passed', incomplete: 'hint', failed: 'failed', error: 'error' } as const;

function hintNews(
  { title, keptSteps, thread, entry }: Hint,
  { session, state: { run, position } }: SubjectProps,
): News {
  const at = stopsOf(run).indexOf(keptSteps);
  const offered = position?.threads.find(({ name }) => name === thread)?.next ?? [];
  const choice = offered.length > 1 ? (offered.find((each) => each.entry === entry) ?? offered[0]) : undefined;
  const advice =
    entry === `${thread}:kill` ? `Kill ${thread} now` : `Let ${thread} go next${choice ? `, as ${choice.label}` : ''}`;
  const ahead = `From there you can reach a failure (${title.toLowerCase()}).`;
  if (at === run.at) return { tone: 'hint', title: 'Hint', text: `${advice}. ${ahead}` };
  const goBack = (): void => {
    session.goTo(() => at);
    session.askForHint();
  };
  const text = (
    <>
      No failure was found from here, but there is one from earlier.{' '}
      <Action onPress={goBack}>Go back {counted(run.at - at, 'step')}</Action>
    </>
  );
  return { tone: 'hint', title: 'Hint', text };
}

function newsOf(props: SubjectProps): News {
  const { run, position, circle, problem, hint, result, notice } = props.state;
  if (problem) return { tone: 'error', title: problem.title, text: problem.message };
  if (result) {
    const replay = result.run ? '\nThe schedule is below. Restart and go forward to see it happen.' : '';
    return { tone: TONES[result.verdict], title: result.title, text: result.message + replay };
  }
  if (hint) return hintNews(hint, props);
  if (hint === null) {
    const text = 'None of the schedules that were sampled fails. A search will tell you more.';
    return { tone: 'hint', title: 'No hint', text };
  }
  if (position?.failure) {
    const { title, message, isCrash } = position.failure;
    if (isCrash) return { tone: 'error', title, text: message };
    return { tone: 'failed', title: run.isFound ? title : `You broke it! ${title}`, text: message };
  }
  if (position?.status === 'passed') {
    return {
      tone: 'plain',
      title: 'This order is harmless',
      text: 'Every thread has finished, and nothing went wrong. Go back and try another.',
    };
  }
  if (position && circle !== undefined) {
    const cause = `Each thread that can run had a turn, and the last ${circle} steps led back to the same lines, memory and locks.`;
    const text = `${cause} Unless a variable of their own is counting, that can go on for ever: a livelock.`;
    return { tone: 'error', title: 'Going in circles', text };
  }
  if (notice !== undefined) return { tone: 'hint', text: notice };
  if (position === undefined) return { tone: 'plain', text: 'Starting the threads…' };
  if (run.isFound)
    return { tone: 'plain', text: `Step ${run.at} of ${run.moves.length} of the explorer's failing schedule.` };
  return {
    tone: 'plain',
    text: 'You are the scheduler. Choose which thread takes the next step, and try to break the program.',
  };
}

export function Banner(props: SubjectProps): VNode {
  const { tone, title, text } = newsOf(props);
  return (
    <div class={`banner ${tone}`} id="news" role="status">
      {title !== undefined && <b>{capitalised(title)}: </b>}
      {text}
    </div>
  );
}
