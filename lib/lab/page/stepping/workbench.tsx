// One subject: its text, the controls, the threads side by side, and below them what they share.
import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import type { Start, SubjectEntry } from '../../protocol.js';
import { Banner } from './banner.js';
import { Controls, followKeys } from './controls.js';
import { Heading } from './heading.js';
import { Session, type SessionState } from './session.js';
import { SharedState } from './shared-state.js';
import { Source } from './source.js';
import { Thread } from './thread.js';
import { Trace } from './trace.js';

interface Props {
  readonly subject: SubjectEntry;
  readonly start: Start | undefined;
  /** Of the files on the server. */
  readonly version: number | undefined;
  readonly hasContents: boolean;
}

/** In place of the threads, when the code can't be run. */
function Listing({ state: { revision, problem } }: { state: SessionState }): VNode | undefined {
  const source = revision?.sources.find(({ file }) => file === problem?.at?.file) ?? revision?.sources[0];
  return (
    source && (
      <section class="listing" aria-label="Source">
        <Source source={source} line={problem?.at?.line} mark="failed" label={source.name} />
      </section>
    )
  );
}

export function Workbench({ subject, start, version, hasContents }: Props): VNode {
  const [changed, setState] = useState<SessionState>();
  const session = useMemo(() => new Session(subject.id, start, setState), []);
  const state = changed ?? session.state;
  const { position } = state;
  useEffect(() => {
    session.load();
    const stopKeys = followKeys(session);
    return () => {
      stopKeys();
      session.stopSearch();
    };
  }, []);
  useEffect(() => {
    if (version !== undefined) session.follow(version);
  }, [version, state.revision?.version]);

  return (
    <div class="workbench" aria-busy={state.busy !== undefined}>
      <Heading subject={subject} session={session} state={state} hasContents={hasContents} />
      <Controls subject={subject} session={session} state={state} />
      <Banner subject={subject} session={session} state={state} />
      {position === undefined ? (
        <Listing state={state} />
      ) : (
        <>
          <div class="threads">
            {position.threads.map(({ name }, index) => (
              <Thread key={name} index={index} position={position} session={session} state={state} />
            ))}
          </div>
          <div class="below">
            <SharedState position={position} previous={state.previous} />
            <Trace position={position} />
          </div>
        </>
      )}
    </div>
  );
}
