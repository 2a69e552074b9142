import type { ComponentChildren, VNode } from 'preact';
import type { SubjectEntry } from '../../protocol.js';
import { Action, capitalised } from '../parts.js';
import type { Session, SessionState } from './session.js';

export interface SubjectProps {
  readonly subject: SubjectEntry;
  readonly session: Session;
  readonly state: SessionState;
}

function Paragraphs({ texts }: { texts: readonly string[] }): VNode {
  const withCode = (text: string): ComponentChildren =>
    text.split(/`([^`]+)`/).map((part, at) => (at % 2 === 0 ? part : <code>{part}</code>));
  return (
    <>
      {texts.map((text) => (
        <p class={text.startsWith('- ') ? 'item' : ''}>{withCode(text.replace(/^- /, ''))}</p>
      ))}
    </>
  );
}

/** A lesson goes on to give its bug away, so only its story is shown at first. An exercise shows all of its task. */
function Text({ subject: { kind, paragraphs } }: Pick<SubjectProps, 'subject'>): VNode {
  const shown = kind === 'lesson' ? paragraphs.slice(0, 1) : [];
  const folded = paragraphs.slice(shown.length);
  return (
    <div class="prose">
      <Paragraphs texts={shown} />
      {folded.length > 0 && (
        <details open={kind === 'exercise'}>
          <summary>{kind === 'exercise' ? 'The task' : 'What goes wrong, and the fix'}</summary>
          <Paragraphs texts={folded} />
        </details>
      )}
    </div>
  );
}

export function Heading({ subject, session, state, hasContents }: SubjectProps & { hasContents: boolean }): VNode {
  const { kind, number, title, summary } = subject;
  const { revision } = state;
  return (
    <header>
      <div class="title">
        <h1>
          {number !== undefined && `${capitalised(kind)} ${number}. `}
          {title}
          {summary !== '' && <span class="summary">: {summary}</span>}
        </h1>
        {revision?.ownFile !== undefined && (
          <span class="note">
            Saving <code>{revision.ownFile}</code> reloads it
          </span>
        )}
        {revision && revision.ownFile === undefined && (
          <Action class={kind === 'exercise' ? 'primary' : ''} onPress={() => session.copyFile()}>
            Make a copy to edit
          </Action>
        )}
        {hasContents && <a href="#contents">Contents</a>}
      </div>
      <Text subject={subject} />
    </header>
  );
}
