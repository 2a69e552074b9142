import type { VNode } from 'preact';
import { Action } from '../parts.js';
import type { SubjectProps } from './heading.js';
import type { Session } from './session.js';

const COMMANDS: Readonly<Record<string, (session: Session) => void>> = {
  arrowleft: (session) => session.goTo(({ at }) => at - 1),
  arrowright: (session) => session.goTo(({ at }) => at + 1),
  r: (session) => session.goTo(() => 0),
  h: (session) => session.askForHint(),
  s: (session) => session.search(),
  escape: (session) => session.stopSearch(),
};

/** Lets the keyboard drive a session, until the returned function is called. A digit steps the thread of that number. */
export function followKeys(session: Session): () => void {
  function onKey(event: KeyboardEvent): void {
    const key = event.key.toLowerCase();
    const target = event.target as Element;
    // In a list of options every key chooses, and in a box that scrolls the arrows do that.
    const isTaken = target.matches('select') || (key.startsWith('arrow') && target.matches('.scrolls:focus-visible'));
    if (event.ctrlKey || event.metaKey || event.altKey || isTaken) return;
    if (/^[1-9]$/.test(key)) session.step(({ threads }) => threads[Number(key) - 1]?.next[0]?.entry);
    else if (Object.hasOwn(COMMANDS, key)) COMMANDS[key]?.(session);
    else return;
    event.preventDefault();
  }
  addEventListener('keydown', onKey);
  return () => removeEventListener('keydown', onKey);
}

export function Controls({ subject, session, state }: SubjectProps): VNode {
  const { run, revision, position, isSearching } = state;
  const press = (key: string) => (): void => COMMANDS[key]?.(session);
  const variants = revision?.variants ?? [];
  const searchLabel = subject.kind === 'exercise' ? 'Mark my answer' : 'Search for the shortest failure';
  return (
    <div class="controls">
      {variants.length > 1 && (
        <select
          aria-label={subject.kind === 'exercise' ? 'Trial' : 'Form'}
          value={run.variant}
          onChange={({ currentTarget }) => session.chooseVariant(currentTarget.selectedIndex)}
        >
          {variants.map(({ title }, index) => (
            <option value={index}>{title}</option>
          ))}
        </select>
      )}
      <Action shortcut="←" isDisabled={run.at === 0} onPress={press('arrowleft')}>
        Back
      </Action>
      <Action shortcut="→" isDisabled={run.at === run.moves.length} onPress={press('arrowright')}>
        Forward
      </Action>
      <Action shortcut="R" isDisabled={run.at === 0} onPress={press('r')}>
        Restart
      </Action>
      <Action shortcut="H" isDisabled={position === undefined || position.failure !== undefined} onPress={press('h')}>
        Hint
      </Action>
      <Action shortcut={isSearching ? 'Esc' : 'S'} onPress={press(isSearching ? 'escape' : 's')}>
        {isSearching ? 'Stop searching' : searchLabel}
      </Action>
      {state.busy !== undefined && <span class="note busy">{state.busy}…</span>}
    </div>
  );
}
