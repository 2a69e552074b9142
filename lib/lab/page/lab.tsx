// The page of `chestlock lab` and `--step`: the list of subjects, or the one that the address names after its `#`.
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Start, StepEvents, SubjectEntry } from '../protocol.js';
import { Contents } from './contents.js';
import { call, listen, NO_SERVER } from './requests.js';
import { Workbench } from './stepping/workbench.js';

function useHash(): string {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => addEventListener('hashchange', () => setHash(location.hash)), []);
  return hash;
}

/** A browser allows a server six connections for all its tabs, so a tab listens only while it is in sight. */
function useVersions(): [versions: StepEvents['versions'], isConnected: boolean] {
  const [versions, setVersions] = useState({});
  const [isConnected, setConnected] = useState(true);
  useEffect(() => {
    let stop: (() => void) | undefined;
    const follow = (): void => {
      stop?.();
      stop = document.hidden ? undefined : listen<StepEvents>({ versions: setVersions }, setConnected);
    };
    follow();
    document.addEventListener('visibilitychange', follow);
  }, []);
  return [versions, isConnected];
}

export function Lab({ start }: { start: Start | undefined }): VNode {
  const hash = useHash();
  const [versions, isConnected] = useVersions();
  const [subjects, setSubjects] = useState<readonly SubjectEntry[]>();
  useEffect(() => {
    // Without a server, the list stays as it was, and the notice below says why.
    call<SubjectEntry[]>('subjects').then(setSubjects, () => {});
  }, [hash, versions]);

  const isAlone = subjects?.length === 1;
  const wanted = hash === '' || isAlone ? start?.subject : hash.slice(1);
  const subject = subjects?.find(({ id, runWith }) => id === wanted && runWith === undefined);
  useEffect(() => {
    document.title = subject ? `${subject.title} - chestlock` : 'The chestlock lab';
    scrollTo(0, 0);
  }, [subject?.id]);
  return (
    <>
      {!isConnected && (
        <p class="banner error" role="alert">
          {NO_SERVER}
        </p>
      )}
      {subject ? (
        <Workbench
          key={subject.id}
          subject={subject}
          start={subject.id === start?.subject ? start : undefined}
          version={versions[subject.id]}
          hasContents={!isAlone}
        />
      ) : (
        subjects && <Contents subjects={subjects} />
      )}
    </>
  );
}
