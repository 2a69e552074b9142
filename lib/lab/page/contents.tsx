import type { VNode } from 'preact';
import type { SubjectEntry } from '../protocol.js';
import { Card, capitalised } from './parts.js';

function Entry({ subject }: { subject: SubjectEntry }): VNode {
  const { id, number, title, summary, runWith, ownFile, hasPassed } = subject;
  return (
    <li value={number}>
      {runWith === undefined ? <a href={`#${id}`}>{title}</a> : <b>{title}</b>}
      {runWith === undefined && ownFile !== undefined && (
        <span class={`tag ${hasPassed ? 'passed' : ''}`}>{hasPassed ? 'passed' : ownFile}</span>
      )}
      <div class="note">
        {capitalised(summary)} {runWith !== undefined && <code>{runWith}</code>}
      </div>
    </li>
  );
}

export function Contents({ subjects }: { subjects: readonly SubjectEntry[] }): VNode {
  const list = (isListed: (subject: SubjectEntry) => boolean): VNode => (
    <ol class="contents">
      {subjects.filter(isListed).map((subject) => (
        <Entry key={subject.id} subject={subject} />
      ))}
    </ol>
  );
  return (
    <>
      <h1>The chestlock lab</h1>
      <p>
        Here you are the scheduler. The code runs on real threads, but each stops before it touches anything shared, and
        goes on only when you say so. Find an order that breaks the program. Then fix the code in your editor, and let
        the explorer try the orders that you did not.
      </p>
      <div class="halves">
        <div>
          <Card id="lessons" title="Lessons: find the bug">
            {list(({ kind, runWith }) => kind === 'lesson' && runWith === undefined)}
          </Card>
          <Card id="speed" title="Lessons on speed: run them in a terminal">
            {list(({ runWith }) => runWith !== undefined)}
          </Card>
        </div>
        <Card id="exercises" title="Exercises: write the code">
          {list(({ kind }) => kind === 'exercise')}
        </Card>
      </div>
    </>
  );
}
